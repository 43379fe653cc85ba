import Foundation
import Support
import TestSupport
import Testing

struct SharingTests {
    private let scratch = Scratch()

    /// Prints what Python's own parser finds in a draft, and saves its attachment.
    private let reader = """
        import email, email.policy, json, sys
        mail = email.message_from_bytes(open(sys.argv[1], "rb").read(), policy=email.policy.strict)
        picture, = mail.iter_attachments()
        open(sys.argv[2], "wb").write(picture.get_content())
        to = [f"{a.display_name}|{a.addr_spec}" for a in mail["To"].addresses]
        print(json.dumps({"names": " ".join(mail.keys()), "to": " ".join(to), "subject": mail["Subject"],
                          "year": str(mail["Date"].datetime.year), "text": mail.get_body().get_content()}))
        """

    @Test func aDraftHoldsTheSightingAndNoTextAddsAHeader() throws {
        let (scene, draft, picture) = (try KerbScene.write(in: scratch), scratch.path("a.eml"), scratch.path("a.jpg"))
        let label = "Такси 出租车 with a name too long for one line"
        let outcome = try curbside([
            "export", scene, "--at", "2.5", "-o", draft, "--geotag", "--mail-to",
            "a@example.org, \"Désk, Night\" <b@example.org>",
            "--set", "driver.red.label=\"\(label)\\r\\nBcc: c@example.org\"",
        ])
        try #require(outcome.status == 0, "\(outcome.errors)")
        let found = try JSONDecoder().decode(
            [String: String].self, from: Data(run(["python3", "-c", reader, draft, picture]).bytes))
        #expect(found["names"] == "To Subject Date X-Unsent MIME-Version Content-Type")
        #expect(found["to"] == "|a@example.org Désk, Night|b@example.org")
        #expect(found["subject"]?.hasPrefix(label) == true)
        #expect(found["subject"]?.hasSuffix("50.000270, 8.000000") == true)
        for words in ["2024-05-01 12:00:02 UTC", "Distance: 30 m", "mlat=50.000270&mlon=8.000000"] {
            #expect(found["text"]?.contains(words) == true)
        }
        #expect(try scratch.bytes("a.eml").split(separator: 10).allSatisfy { $0.count <= 79 && $0.last == 13 })

        #expect(found["text"]?.contains("Position: 50.000000, 8.000000") == true)
        let tags = ["-SubSecDateTimeOriginal", "-GPSLatitude", "-GPSLongitude", "-GPSImgDirection", "-ImageWidth"]
        #expect(
            try run(["exiftool", "-n", "-T"] + tags + [picture]).output
                == "2024:05:01 12:00:02.500+00:00\t50\t8\t0\t160\n")
    }

    @Test func aDraftDoesNotLocateTheCameraUnlessAsked() throws {
        let (scene, draft, picture) = (try KerbScene.write(in: scratch), scratch.path("a.eml"), scratch.path("a.jpg"))
        _ = try curbside(["export", scene, "--at", "0", "-o", draft, "--mail-to", "a@example.org"])
        let found = try run(["python3", "-c", reader, draft, picture]).output
        #expect(found.contains("50.000270") && !found.contains("50.000000"))
        #expect(try !run(["exiftool", picture]).output.contains("GPS"))
    }

    @Test(arguments: ["a@example.org\nBcc: b@example.org", "A\r\nBcc: b <a@example.org>", "nobody", "a b@example.org"])
    func aRecipientMustBeAnAddress(text: String) throws {
        let outcome = try curbside([
            "export", "scene.toml", "--at", "0", "-o", scratch.path("a.eml"), "--mail-to", text,
        ])
        #expect(outcome.status == 1)
        #expect(outcome.errors.contains("is not an address"))
    }
}
