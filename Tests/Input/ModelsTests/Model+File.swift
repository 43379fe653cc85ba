import Models
import Settings
import Support

extension Model {
    /// Loads a file, or a built-in car, with every setting at its default.
    static func load(file: String) throws(Failure) -> Model {
        var settings = DriverSettings(name: "NAME")
        settings.model = file
        return try load(settings)
    }
}
