//! Why a request or a navigation failed. Only this file reads the browsers' error codes.

/// A part of an error code of Chromium or Firefox, with a plain description of such errors.
const DESCRIPTIONS: &[(&str, &str)] = &[
    ("CONNECTION_REFUSED", "the connection was refused"),
    ("CONNECTION_RESET", "the connection was cut"),
    ("CONNECTION_CLOSED", "the connection was cut"),
    ("SOCKET_NOT_CONNECTED", "the connection was cut"),
    ("EMPTY_RESPONSE", "the server sent nothing"),
    ("NAME_NOT_RESOLVED", "the host name is unknown"),
    ("UNKNOWN_HOST", "the host name is unknown"),
    ("UNREACHABLE", "the host cannot be reached"),
    ("INTERNET_DISCONNECTED", "there is no network"),
    ("TIMED_OUT", "the connection timed out"),
    ("PROXY", "the proxy failed"),
    ("TUNNEL", "the proxy failed"),
    ("REDIRECT", "it redirects in a loop"),
    ("CERT_COMMON_NAME", "its certificate is for another host"),
    ("BAD_CERT_DOMAIN", "its certificate is for another host"),
    ("CERT_DATE", "its certificate has expired, or is not valid yet"),
    ("EXPIRED_CERT", "its certificate has expired, or is not valid yet"),
    ("CERT", "its certificate is not trusted"),
    ("PKIX", "its certificate is not trusted"),
    ("SEC_ERROR", "its certificate is not trusted"),
    ("SSL", "it does not speak HTTPS"),
    ("UNSAFE_PORT", "browsers refuse this port"),
    ("AUTH", "it asks for HTTP authentication, which a login config can give"),
];

/// What to do about a failure that is described in these words, if it is a certificate's.
pub fn certificate_advice(description: &str) -> Option<&'static str> {
    description.starts_with("its certificate").then_some(
        "to trust a private CA or a self-signed certificate in a full Chromium, name its PEM file with \
         --ca-cert or SSL_CERT_FILE; to accept any certificate, use --insecure or PWG_INSECURE=1",
    )
}

/// Why a request got no complete response.
#[derive(Clone, Debug)]
pub struct NetworkFailure {
    pub kind: FailureKind,
    /// What the browser said, such as `net::ERR_CONNECTION_RESET`.
    pub code: String,
    /// The cause in plain words, if the code is a known one.
    pub description: Option<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FailureKind {
    /// The guard made it fail.
    Blocked,
    /// The page or the browser gave it up, or the guard cancelled it to keep the present document.
    Cancelled,
    Other,
}

impl NetworkFailure {
    /// Parses a browser's message. The code in it is the first word like `ERR_ABORTED`, but for
    /// those in which Firefox wraps the code of a TLS error.
    pub(super) fn parse(message: &str) -> Self {
        let mut words = message.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let is_code = |word: &&str| word.contains('_') && !word.contains(char::is_lowercase);
        let wrappers = ["NS_ERROR_GENERATE_FAILURE", "NS_ERROR_MODULE_SECURITY"];
        let code = words.find(|word| is_code(word) && !wrappers.contains(word));
        let code = code.unwrap_or_default();
        let kind = match code {
            "ERR_ABORTED" | "NS_BINDING_ABORTED" => FailureKind::Cancelled,
            "ERR_BLOCKED_BY_CLIENT" => FailureKind::Blocked,
            _ => FailureKind::Other,
        };
        let description = DESCRIPTIONS.iter().find(|row| code.contains(row.0)).map(|row| row.1);
        Self { kind, code: message.to_owned(), description }
    }
}

#[cfg(test)]
mod tests {
    use super::{FailureKind, NetworkFailure};

    #[test]
    fn a_cut_connection_is_not_an_aborted_navigation() {
        let kind = |message| NetworkFailure::parse(message).kind;
        assert_eq!(kind("net::ERR_ABORTED"), FailureKind::Cancelled);
        assert_eq!(kind("Error: NS_BINDING_ABORTED"), FailureKind::Cancelled);
        assert_eq!(kind("net::ERR_BLOCKED_BY_CLIENT.Inspector"), FailureKind::Blocked);
        assert_eq!(kind("net::ERR_CONNECTION_ABORTED"), FailureKind::Other);
    }

    #[test]
    fn only_the_code_in_a_message_is_described() {
        let description = |message| NetworkFailure::parse(message).description;
        let refused = description("Error: NS_ERROR_CONNECTION_REFUSED");
        assert_eq!(refused, Some("the connection was refused"));
        assert_eq!(description("net::ERR_FAILED at http://a.test/AUTH"), None);
    }
}
