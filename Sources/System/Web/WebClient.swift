import CCurl
import Foundation
import Platform
import Support

/// Makes HTTP and HTTPS requests, one at a time, and keeps connections open between them. Certificates are verified.
/// Its errors name only the server, since the rest of a URL may hold a key.
package final class WebClient {
    package struct Response: Sendable {
        package let status: Int
        package let body: [UInt8]

        package var isSuccess: Bool { (200..<300).contains(status) }
    }

    /// The state that libcurl's callbacks share during one request.
    private final class Transfer {
        let byteLimit: Int
        let isCancelled: () -> Bool
        var body: [UInt8] = []

        init(byteLimit: Int, isCancelled: @escaping () -> Bool) {
            (self.byteLimit, self.isCancelled) = (byteLimit, isCancelled)
        }

        static func at(_ context: UnsafeMutableRawPointer?) -> Transfer? {
            context.map { Unmanaged<Transfer>.fromOpaque($0).takeUnretainedValue() }
        }
    }

    private static let isReady = curl_global_init(Int(CURL_GLOBAL_SSL)) == CURLE_OK

    private let handle = WebClient.isReady ? curl_easy_init() : nil
    private let timeLimit: TimeSpan
    private let byteLimit: Int
    private let isCancelled: () -> Bool

    /// The limits apply to each request separately. `isCancelled` is called about once a second during a request.
    package init(timeLimit: TimeSpan = .seconds(15), byteLimit: Int, isCancelled: @escaping () -> Bool = { false }) {
        (self.timeLimit, self.byteLimit, self.isCancelled) = (timeLimit, byteLimit, isCancelled)
    }

    deinit { curl_easy_cleanup(handle) }

    /// Sends a GET request, and follows redirects. Throws if no response arrives. A response with an error status is
    /// returned normally.
    package func get(_ url: String) throws(Failure) -> Response {
        try prepare(url)
        curbside_curl_set_number(handle, CURLOPT_FOLLOWLOCATION, 1)
        curbside_curl_set_number(handle, CURLOPT_MAXREDIRS, 5)
        return try perform(url)
    }

    /// Sends a form in a POST request. Redirects are not followed, so the form reaches only the server in `url`.
    package func post(_ url: String, form: KeyValuePairs<String, String>) throws(Failure) -> Response {
        try prepare(url)
        let body = form.map { "\($0.percentEncoded)=\($1.percentEncoded)" }.joined(separator: "&")
        curbside_curl_set_text(handle, CURLOPT_COPYPOSTFIELDS, body)
        return try perform(url)
    }

    private func prepare(_ url: String) throws(Failure) {
        guard url.urlScheme == "http" || url.urlScheme == "https" else {
            throw Failure("the address must begin with https:// or http://")
        }
        guard handle != nil else { throw Failure("libcurl could not be started") }
        curl_easy_reset(handle)
        guard curbside_curl_allow_only_web(handle) == CURLE_OK else { throw Failure("libcurl lacks HTTP") }
        curbside_curl_set_text(handle, CURLOPT_URL, url)
        curbside_curl_set_text(handle, CURLOPT_USERAGENT, "curbside/\(curbsideVersion)")
        curbside_curl_set_text(handle, CURLOPT_ACCEPT_ENCODING, "")
        curbside_curl_set_number(handle, CURLOPT_NOSIGNAL, 1)
        curbside_curl_set_number(handle, CURLOPT_TIMEOUT_MS, (timeLimit.seconds * 1000).integer(in: 1...3_600_000))
        // libcurl chooses the proxy itself, again for each redirect. It is given our parsed `no_proxy` list, so that it
        // has the same exceptions as feeds and streams.
        curbside_curl_set_text(handle, CURLOPT_NOPROXY, Proxy.exceptions().joined(separator: ","))
        // SSL_CERT_FILE is OpenSSL's variable for the trusted certificates. It is passed on explicitly, because libcurl
        // would otherwise use its built-in bundle instead.
        if let certificates = ProcessInfo.processInfo.environment["SSL_CERT_FILE"] {
            curbside_curl_set_text(handle, CURLOPT_CAINFO, certificates)
        }
    }

    private func perform(_ url: String) throws(Failure) -> Response {
        let transfer = Transfer(byteLimit: byteLimit, isCancelled: isCancelled)
        curbside_curl_set_callbacks(
            handle,
            { bytes, _, count, context in
                guard let transfer = Transfer.at(context), transfer.body.count + count <= transfer.byteLimit else {
                    return 0
                }
                transfer.body += UnsafeRawBufferPointer(start: bytes, count: count)
                return count
            },
            { context, _, _, _, _ in Transfer.at(context)?.isCancelled() == true ? 1 : 0 },
            Unmanaged.passUnretained(transfer).toOpaque())
        let code = withExtendedLifetime(transfer) { curl_easy_perform(handle) }
        guard code == CURLE_OK else { throw Failure(url.withoutSecrets, cause(of: code)) }
        return Response(status: curbside_curl_status(handle), body: transfer.body)
    }

    private func cause(of code: CURLcode) -> String {
        switch code {
        case CURLE_COULDNT_RESOLVE_HOST: "no such host; check the address and the network"
        case CURLE_COULDNT_RESOLVE_PROXY: "the proxy's name was not found; check https_proxy and http_proxy"
        case CURLE_COULDNT_CONNECT: "nothing answers there; check the address and the network"
        case CURLE_OPERATION_TIMEDOUT: "no answer within \(timeLimit.spoken)"
        case CURLE_WRITE_ERROR: "the answer is over the limit of \(byteLimit) bytes"
        case CURLE_ABORTED_BY_CALLBACK: "the request was cancelled"
        case CURLE_PEER_FAILED_VERIFICATION:
            "its certificate is not trusted; for a server of your own, name the certificate in SSL_CERT_FILE"
        default: String(cString: curl_easy_strerror(code))
        }
    }
}
