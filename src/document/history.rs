//! Undo and redo, one step for each gesture.

use std::collections::VecDeque;

const MAX_STEPS: usize = 500;

#[derive(Debug, Clone)]
pub(super) struct History<T> {
    past: VecDeque<T>,
    future: Vec<T>,
    /// Whether the next edit continues the last, as the frames of one drag do.
    in_gesture: bool,
}

impl<T> History<T> {
    pub fn new() -> Self {
        Self { past: VecDeque::new(), future: Vec::new(), in_gesture: false }
    }

    /// Notes the state before an edit.
    pub fn record(&mut self, before: T) {
        if !self.in_gesture {
            self.past.push_back(before);
            if self.past.len() > MAX_STEPS {
                self.past.pop_front();
            }
        }
        self.future.clear();
        self.in_gesture = true;
    }

    /// Closes the step. One that `changed_nothing`, given the state before it, is dropped.
    pub fn end_gesture(&mut self, changed_nothing: impl FnOnce(&T) -> bool) {
        if std::mem::take(&mut self.in_gesture) && self.past.back().is_some_and(changed_nothing) {
            self.past.pop_back();
        }
    }

    pub fn undo(&mut self, present: &mut T) -> bool {
        self.in_gesture = false;
        self.past.pop_back().map(|past| self.future.push(std::mem::replace(present, past))).is_some()
    }

    pub fn redo(&mut self, present: &mut T) -> bool {
        self.future.pop().map(|future| self.past.push_back(std::mem::replace(present, future))).is_some()
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }
}
