import Geometry
import Settings

/// An action that the player can perform in response to a key, a button or a dropped file.
enum PlayerCommand: Equatable {
    case togglePlay
    case step(frames: Int)
    case skip(seconds: Double)
    case seek(frame: Int)
    /// Goes to the start of the next lap or the previous lap.
    case stepLap(isForward: Bool)
    /// Carries out a click on the Laps page.
    case laps(LapReview.Action)
    case goToStart
    case goToEnd
    case setSpeed(Double)
    /// Moves up or down the list of playback speeds.
    case changeSpeed(steps: Int)
    case toggleLoop
    case toggleMute

    /// Marks the start of the range at `frame`, or at the current frame if that is nil.
    case markIn(frame: Int? = nil)
    case markOut(frame: Int? = nil)
    case clearRange

    case set(SettingKey, SettingValue)
    case unset(SettingKey)
    /// Resets an edited key to its saved value, and any other key to its default.
    case reset(SettingKey)
    case nudgeOffset(frames: Int)
    /// Adds a sync point to `video.sync`. The point ties the current frame to the log time that the frame has now.
    case addSyncPoint
    case undo
    case redo
    case save
    case open(path: String)

    /// Keeps the current settings as A, so that they can be compared with later settings in a split picture.
    case holdAsA
    case dropA
    case returnToA
    /// Moves the comparison's divider to a fraction of the picture's width.
    case moveWipe(share: Double)

    /// Saves the current frame beside the scene, under the next unused file name.
    case saveFrame
    /// Saves the tuned constants for an app beside the scene, under the next unused file name.
    case saveTuning
    case setExportPath(String)
    case export
    case findOffset
    /// Finds the vehicles and people in the video, and makes the scene use their boxes.
    case detect
    /// Marks where the selected driver's real car is in the current frame. The position is in video pixels.
    case addMark(Vector2)
    /// Sets a driver's saved mark in the current frame. `at` is the position in video pixels, or nil to remove the
    /// mark.
    case setSavedMark(driver: String, at: Vector2?)
    /// Chooses one of the real cars that fit a driver's log, by a saved mark at the pixel where that car stands.
    case chooseCar(driver: String, at: Vector2)
    case removeMark(index: Int)
    case clearMarks
    case fitMarks
    case cancelJob(JobKind)

    case show(Page)
    case chooseDriver(String)
    case togglePanels
    /// Shows or hides the tracked points, the horizon and the road's grid.
    case toggleTracking
    /// Magnifies the picture, or reduces it if `steps` is negative.
    case changeZoom(steps: Double)
    case fitPicture
    case toggleFullScreen
    case toggleHelp
    /// Answers the open question with its first choice.
    case confirm
    /// Answers the open question with its second choice, such as "Don't save".
    case alternative
    /// Closes the open dialog, which is either a question or the list of keyboard shortcuts.
    case dismiss
    case quit
}

/// A page of the side panel.
enum Page: String, CaseIterable {
    case laps, scale, clock, camera, cars, map, more
    case export, notes

    /// The pages that have tabs. The other pages are opened by their own buttons. Laps has a tab only in a scene
    /// with laps.
    static let tabs: [Page] = [.laps, .scale, .clock, .camera, .cars, .map, .more]
}
