import Projects
import SceneFile

/// A scene after its first load, with everything needed to create a player. Unlike a player, it can be made on any
/// thread.
struct OpenedScene: Sendable {
    let document: SceneDocument
    let loader = ProjectLoader(alwaysFindsLaps: true)
    let lateWarnings = Warnings()
    let pictureRevision: Int
    let project: Project
    let videoStamp: VideoStamp

    init(_ document: SceneDocument) throws {
        self.document = document
        loader.waitsForPicture = false
        pictureRevision = loader.pictureRevision
        (project, videoStamp) = try loader.loadForWindow(document.settings(), warnings: lateWarnings)
    }
}
