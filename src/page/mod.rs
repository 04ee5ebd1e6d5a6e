//! One tab: loading a page, waiting until it has settled, reading it and acting on it.
//!
//! The reading is done in the page, by the scripts in `js/`.

mod bounds;
mod calls;
mod credentials;
mod databases;
mod download;
mod failure;
mod filling;
mod frames;
mod locate;
mod login;
mod messages;
mod moving;
mod observation;
mod ocr;
mod picture;
mod picture_reader;
mod picture_text;
mod probes;
mod reading;
mod rows;
mod scripts;
mod session;
mod settle;
mod shared_session;
mod tab;
mod timing;
mod volatile;

pub use self::bounds::Bounds;
pub use self::credentials::looks_like_token;
pub use self::databases::Database;
pub use self::download::{Downloaded, safe_file_name, split_extension};
pub use self::failure::{ActFailure, Acted};
pub use self::frames::OpenFrame;
pub use self::locate::is_same_record;
pub use self::login::LoginField;
pub use self::messages::PageMessage;
pub use self::observation::{
    Layer, MAX_URL, Observation, ObservedControl, ObservedField, ObservedForm, Ref, SeenFrame,
};
pub use self::ocr::{OcrError, Tesseract, Word};
pub use self::picture::{decode_png, encode_png, fill};
pub use self::picture_reader::PictureReader;
pub use self::probes::Pager;
pub use self::reading::SeenRecord;
pub use self::rows::ObservedRow;
pub use self::scripts::{content_script, live_script};
pub use self::session::{PageSession, Session, Stored};
pub use self::shared_session::{SessionStore, SharedSession};
pub use self::tab::{Tab, Timeouts};
pub use self::timing::{TimeLog, Work};
pub use self::volatile::{mask_volatile, without_numbers};
pub use crate::model::Gesture;
