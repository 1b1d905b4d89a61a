//! The passages of one input on their way to sources. They are scanned in any order, and joined in their own.

use std::collections::VecDeque;
use std::mem::take;

use futures_util::FutureExt;

use super::Source;
use super::cuts::Piece;
use super::job::{Job, Offer, Receipt};
use super::text::Text;
use crate::parse::{Passage, Scanned};

/// Less is not worth a helper's while, and a job of many tiny files should not grow without end.
const JOB_BYTES: usize = 1 << 20;
const JOB_PASSAGES: usize = 500;
/// No more pile up behind a helper that is slow.
const MOST_ANSWERS: usize = 32;

#[derive(Default)]
pub struct Queue {
    /// For the next job.
    unscanned: Vec<Passage>,
    unscanned_bytes: usize,
    answers: VecDeque<Answer>,
    /// One for each passage that has not been joined: its file, if it is that file's last.
    ends: VecDeque<Option<Text>>,
    /// The passages so far of the file whose turn it is.
    joined: Option<Scanned>,
}

enum Answer {
    Awaited(Receipt),
    Known(Box<Scanned>),
}

impl Queue {
    pub fn add(&mut self, piece: Piece, ends: Option<Text>, offer: Offer) {
        self.ends.push_back(ends);
        match piece {
            Piece::Scanned(scanned) => {
                self.start_job(&Some);
                self.answers.push_back(Answer::Known(scanned));
            }
            Piece::Unscanned(passage) => {
                self.unscanned_bytes += passage.text.len();
                self.unscanned.push(passage);
                if self.unscanned_bytes >= JOB_BYTES || self.unscanned.len() >= JOB_PASSAGES {
                    self.start_job(offer);
                }
            }
        }
    }

    pub fn start_job(&mut self, offer: Offer) {
        if !self.unscanned.is_empty() {
            let (job, receipt) = Job::new(take(&mut self.unscanned));
            self.unscanned_bytes = 0;
            self.answers.push_back(Answer::Awaited(receipt));
            offer(job).into_iter().for_each(Job::run);
        }
    }

    /// Gives each file that is complete, without waiting.
    pub fn collect(&mut self, emit: &mut dyn FnMut(Source)) {
        self.collect_all(emit).now_or_never();
    }

    /// It may be dropped while it waits, and nothing is lost.
    pub async fn collect_all(&mut self, emit: &mut dyn FnMut(Source)) {
        while let (count, Some(answer)) = (self.answers.len(), self.answers.front_mut()) {
            let passages = match answer {
                Answer::Awaited(receipt) => receipt.answer(count > MOST_ANSWERS).await,
                Answer::Known(scanned) => vec![take(&mut **scanned)],
            };
            self.answers.pop_front();
            passages.into_iter().filter_map(|scanned| self.join(scanned)).for_each(&mut *emit);
        }
    }

    fn join(&mut self, scanned: Scanned) -> Option<Source> {
        match &mut self.joined {
            Some(joined) => joined.append(scanned),
            None => self.joined = Some(scanned),
        }
        let text = self.ends.pop_front()??;
        Some(text.into_source(self.joined.take()?))
    }
}
