import Platform

/// A question that the user must answer before the player continues.
enum Question: Equatable {
    /// Asks whether to save before quitting or opening another scene.
    case saveChanges(scene: String, opening: String?)
    case stopExport
    case replace(path: String)
    case whoseLog(path: String)
    case fetchDetector(downloads: String)

    var title: String {
        switch self {
        case .saveChanges(let scene, _): "Save the changes to \(scene)?"
        case .stopExport: "Stop the export and quit?"
        case .replace(let path): "Replace \(Paths.name(of: path))?"
        case .whoseLog(let path): "Whose log is \(Paths.name(of: path))?"
        case .fetchDetector: "Fetch the detector?"
        }
    }

    var detail: String {
        switch self {
        case .saveChanges: "Only the values that you changed are written. If you don't save, they are lost."
        case .stopExport: "The export has not finished."
        case .replace: "The file already exists, and the export would replace it."
        case .whoseLog: "A driver is drawn as a car. The rider carries the camera."
        case .fetchDetector(let downloads): "It needs \(downloads), once. No picture leaves this machine."
        }
    }

    /// The title of the default button, which the Enter key also presses.
    var confirmation: String {
        switch self {
        case .saveChanges: "Save"
        case .stopExport: "Stop and quit"
        case .replace: "Replace"
        case .whoseLog: "A new driver's"
        case .fetchDetector: "Fetch"
        }
    }

    var alternative: String? {
        switch self {
        case .saveChanges: "Don't save"
        case .whoseLog: "The rider's"
        case .stopExport, .replace, .fetchDetector: nil
        }
    }
}
