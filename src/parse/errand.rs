//! A value that another thread may be working on. Where there are no threads, the work is done at once.

pub struct Errand<T> {
    /// None while the helper has it.
    value: Option<Box<T>>,
    work: fn(&mut T),
    /// One thread does all the work, as `regex` keeps what it has learnt for each thread apart.
    #[cfg(not(target_arch = "wasm32"))]
    helper: Option<Helper<T>>,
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
        {
            self.helper = self.helper.take().or_else(|| Helper::start(self.work));
            if let Some(helper) = &self.helper {
                self.value = self.value.take().and_then(|value| helper.give.send(value).err()).map(|unsent| unsent.0);
            }
        }
        if let Some(value) = &mut self.value {
            (self.work)(value);
        }
    }

    pub fn wait(&mut self) -> &mut T {
        #[cfg(not(target_arch = "wasm32"))]
        if let (None, Some(helper)) = (&self.value, &self.helper) {
            self.value = helper.done.recv().ok();
        }
        self.value.as_mut().expect("the helper gives the value back unless it has panicked")
    }
}

/// A thread that ends when this is dropped.
#[cfg(not(target_arch = "wasm32"))]
struct Helper<T> {
    give: std::sync::mpsc::Sender<Box<T>>,
    done: std::sync::mpsc::Receiver<Box<T>>,
}

#[cfg(not(target_arch = "wasm32"))]
impl<T: Send + 'static> Helper<T> {
    fn start(work: fn(&mut T)) -> Option<Self> {
        let ((give, given), (give_back, done)) = (std::sync::mpsc::channel::<Box<T>>(), std::sync::mpsc::channel());
        let help = move || {
            for mut value in given {
                work(&mut value);
                give_back.send(value).ok();
            }
        };
        // As much stack as a main thread has, since parsers recurse.
        std::thread::Builder::new().stack_size(8 << 20).spawn(help).ok().map(|_| Self { give, done })
    }
}
