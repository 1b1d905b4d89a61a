//! A value that another thread may be working on. Where there are no threads, the work is done at once.

#[cfg(not(target_arch = "wasm32"))]
use std::sync::mpsc::{Receiver, Sender, channel};

pub struct Errand<T> {
    /// None while the helper has it.
    value: Option<Box<T>>,
    work: fn(&mut T),
    /// One thread does all the work, as `regex` keeps what it has learnt for each thread apart.
    #[cfg(not(target_arch = "wasm32"))]
    helper: Option<(Sender<Box<T>>, Receiver<Box<T>>)>,
}

impl<T: Send + 'static> Errand<T> {
    pub fn new(value: T, work: fn(&mut T)) -> Self {
        Self {
            value: Some(Box::new(value)),
            work,
            #[cfg(not(target_arch = "wasm32"))]
            helper: None,
        }
    }

    pub fn start(&mut self) {
        self.wait();
        #[cfg(not(target_arch = "wasm32"))]
        self.give_to_helper();
        if let Some(value) = &mut self.value {
            (self.work)(value);
        }
    }

    pub fn wait(&mut self) -> &mut T {
        #[cfg(not(target_arch = "wasm32"))]
        if let (None, Some((_, done))) = (&self.value, &self.helper) {
            self.value = done.recv().ok();
        }
        self.value.as_mut().expect("the helper gives the value back unless it has panicked")
    }

    /// Keeps the value if no thread can be had.
    #[cfg(not(target_arch = "wasm32"))]
    fn give_to_helper(&mut self) {
        if self.helper.is_none() {
            let ((give, given), (give_back, done), work) = (channel::<Box<T>>(), channel(), self.work);
            let help = move || {
                for mut value in given {
                    work(&mut value);
                    give_back.send(value).ok();
                }
            };
            self.helper = std::thread::Builder::new().spawn(help).ok().map(|_| (give, done));
        }
        if let Some((give, _)) = &self.helper {
            self.value = self.value.take().and_then(|value| give.send(value).err()).map(|unsent| unsent.0);
        }
    }
}
