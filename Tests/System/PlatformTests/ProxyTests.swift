import Platform
import Support
import Testing

/// The expected values are those of libcurl's manual, under CURLOPT_PROXY and CURLOPT_NOPROXY.
struct ProxyTests {
    @Test func theVariableFollowsTheScheme() throws {
        func url(_ isSecure: Bool, _ environment: [String: String]) throws -> String? {
            try Proxy(host: "example.org", isSecure: isSecure, environment: environment)?.url
        }
        #expect(try url(true, ["http_proxy": "a:1"]) == nil)
        #expect(try url(false, ["https_proxy": "a:1", "HTTP_PROXY": "a:1"]) == nil)
        #expect(try url(true, ["https_proxy": "", "HTTPS_PROXY": "a", "all_proxy": "b:2"]) == "http://a:1080")
        #expect(try url(false, ["ALL_PROXY": "http://me:p%40ss@[::1]:3/"]) == "http://me:p%40ss@[::1]:3")
        #expect(throws: Failure.self) { try url(true, ["https_proxy": "socks5://a:1"]) }
    }

    @Test(arguments: [
        ("*", "example.org", true), ("ample.com", "www.ample.com", true), ("ample.com", "www.example.com", false),
        ("a.org, .Ample.com", "AMPLE.com", true), ("*.ample.com", "www.ample.com", true), ("::1", "::1", true),
        ("192.168.0.0/16", "192.168.7.9", true), ("192.168.0.0/23", "192.168.2.1", false), ("0.1", "10.0.0.1", false),
    ])
    func noProxyListsDomainsAndNetworks(list: String, host: String, isDirect: Bool) throws {
        let proxy = try Proxy(host: host, isSecure: true, environment: ["https_proxy": "a:1", "NO_PROXY": list])
        #expect((proxy == nil) == isDirect)
    }
}
