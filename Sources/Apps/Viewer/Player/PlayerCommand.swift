import Geometry
import Settings

/// All that a key, a button or a dropped file can ask of the player.
enum PlayerCommand: Equatable {
    case togglePlay
    case step(frames: Int)
    case skip(seconds: Double)
    case seek(frame: Int)
    /// To the start of the next lap, or of the one before.
    case stepLap(isForward: Bool)
    case goToStart
    case goToEnd
    case setSpeed(Double)
    /// Up or down the list of speeds.
    case changeSpeed(steps: Int)
    case toggleLoop
    case toggleMute

    /// At the present frame, unless one is given.
    case markIn(frame: Int? = nil)
    case markOut(frame: Int? = nil)
    case clearRange

    case set(SettingKey, SettingValue)
    case unset(SettingKey)
    /// Back to the saved value if it is edited, else to the default.
    case reset(SettingKey)
    case nudgeOffset(frames: Int)
    /// Holds the present frame at its present time, by a pair in `video.sync`.
    case addSyncPoint
    case undo
    case redo
    case save
    case open(path: String)

    /// Keeps the present settings, to wipe between them and later ones.
    case holdAsA
    case dropA
    case returnToA
    /// The divider, as a share of the picture's width.
    case moveWipe(share: Double)

    /// To the next free name beside the scene.
    case saveFrame
    case setExportPath(String)
    case export
    case findOffset
    /// Where the chosen driver's car really stands in the present frame, in pixels of the video.
    case addMark(Vector2)
    /// Sets a driver's saved mark in the present frame to a pixel of the video. Nil removes the mark.
    case setSavedMark(driver: String, at: Vector2?)
    case removeMark(index: Int)
    case clearMarks
    case fitMarks
    case cancelJob(JobKind)

    case show(Page)
    case chooseDriver(String)
    case togglePanels
    /// Shows or hides the tracked points, the horizon and the road's grid.
    case toggleTracking
    case toggleFullScreen
    case toggleHelp
    /// Answers the open question with its first choice.
    case confirm
    /// Answers it with its second, such as "Don't save".
    case alternative
    /// Closes the open question or list of keys.
    case dismiss
    case quit
}

/// What the side panel shows.
enum Page: String, CaseIterable {
    case scale, clock, camera, cars, map, more
    case export, notes

    /// The others are opened by buttons of their own.
    static let tabs: [Page] = [.scale, .clock, .camera, .cars, .map, .more]
}
