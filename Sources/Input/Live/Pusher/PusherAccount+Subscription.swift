import LogFormats
import Support
import Web

extension PusherAccount {
    /// The message that subscribes to the channel. Its signature is valid for only one connection.
    func subscription(socketID: String, isCancelled: @escaping () -> Bool) throws(ConnectionFailure) -> String {
        var fields = [("channel", channel)]
        switch authorisation {
        case .none: break
        case .secret(let secret):
            let member = channel.hasPrefix("presence-") ? "{\"user_id\":\(("curbside-" + socketID).quoted)}" : nil
            let signed = [socketID, channel, member].compactMap { $0 }.joined(separator: ":")
            fields.append(("auth", try signature(of: signed, secret: secret)))
            if let member { fields.append(("channel_data", member)) }
        case .endpoint(let url): fields += try grant(from: url, socketID: socketID, isCancelled: isCancelled)
        }
        let data = fields.map { "\($0.quoted):\($1.quoted)" }.joined(separator: ",")
        return "{\"event\":\"pusher:subscribe\",\"data\":{\(data)}}"
    }

    private func grant(from url: String, socketID: String, isCancelled: @escaping () -> Bool) throws(ConnectionFailure)
        -> [(String, String)]
    {
        let response: WebClient.Response
        do {
            response = try WebClient(timeLimit: .seconds(10), byteLimit: 1 << 16, isCancelled: isCancelled)
                .post(url, form: ["socket_id": socketID, "channel_name": channel])
        } catch {
            throw ConnectionFailure(.backOff, "pusher.auth: \(error.message)")
        }
        let endpoint = "pusher.auth (\(url.withoutSecrets))"
        guard response.isSuccess else {
            let mayPass = response.status >= 500 || response.status == 408 || response.status == 429
            throw ConnectionFailure(
                mayPass ? .backOff : .stop, "\(endpoint) refused to sign, with HTTP \(response.status)")
        }
        guard let answer = JSONValue(response.body), let auth = answer["auth"]?.text else {
            throw ConnectionFailure(.stop, "\(endpoint) must answer with JSON that holds \"auth\"")
        }
        return [("auth", auth)] + (answer["channel_data"]?.text.map { [("channel_data", $0)] } ?? [])
    }
}
