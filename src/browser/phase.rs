//! The phases of a window.

/// What pwg is doing with a window, which decides what its pages may send.
#[derive(Clone, Default)]
pub enum Phase {
    /// Loading a page, which may redirect.
    #[default]
    Loading,
    /// Trying controls. A navigation is noted and held back, so that the page stays and the crawl
    /// can judge the URL like any link's.
    Probing,
    /// Following a route. The window may go to other pages, but for those whose URL says that it
    /// writes or signs out.
    Walking,
    /// Doing what the user has allowed to write. Nothing is blocked, and confirmations are accepted.
    Writing,
    /// A person has the window. Nothing is blocked, and dialogs wait for them.
    ByHand,
    /// Sending a login form that holds this secret.
    SigningIn { secret: String },
}
