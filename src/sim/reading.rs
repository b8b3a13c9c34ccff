//! Where Yandex's documentation is silent, the simulator takes one reading. Each of these takes the other.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    DiskNamesakes,
    AddressNamesakes,
    LateLabels,
    DeletePrintsBraces,
    FailedOperationIsAnError,
    NoListOperations,
    NoticeOnStdout,
    BareNotFound,
    ReversedLists,
    RulesHoldNothing,
    NoV0,
    LimitIsCapped,
    LimitIsRefused,
    NarrowDollars,
    OtherWrapping,
}

pub const READINGS: &[(&str, Reading)] = &[
    ("disk-namesakes", Reading::DiskNamesakes),
    ("address-namesakes", Reading::AddressNamesakes),
    ("late-labels", Reading::LateLabels),
    ("delete-prints-braces", Reading::DeletePrintsBraces),
    ("failed-operation-is-an-error", Reading::FailedOperationIsAnError),
    ("no-list-operations", Reading::NoListOperations),
    ("notice-on-stdout", Reading::NoticeOnStdout),
    ("bare-not-found", Reading::BareNotFound),
    ("reversed-lists", Reading::ReversedLists),
    ("rules-hold-nothing", Reading::RulesHoldNothing),
    ("no-v0", Reading::NoV0),
    ("limit-is-capped", Reading::LimitIsCapped),
    ("limit-is-refused", Reading::LimitIsRefused),
    ("narrow-dollars", Reading::NarrowDollars),
    ("other-wrapping", Reading::OtherWrapping),
];
