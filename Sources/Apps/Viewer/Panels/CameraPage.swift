import Alignment
import Planning
import Projects
import Settings
import Support

/// The side panel's Camera page. It reports how well the camera was solved. The user can set the camera's aim and lens
/// by hand, or fit them to marks.
struct CameraPage: Panel {
    private static let aim: [SettingKey] = ["camera.yaw", "camera.pitch", "camera.roll", "camera.fov", "camera.height"]

    let ui: Interface
    let player: Player

    func draw(in column: inout Column) {
        rows.draw(Self.aim, in: &column)
        ui.heading("Camera solve", in: &column)
        drawSolve(in: &column)
        ui.heading("Fit to the picture and marks", in: &column)
        drawMarks(in: &column)
        ui.heading("Direction and lens", in: &column)
        let first: [SettingKey] = ["camera.attitude", "camera.heading"]
        rows.draw(first + Setting.keys(in: "camera").filter { !(Self.aim + first).contains($0) }, in: &column)
    }

    private func drawSolve(in column: inout Column) {
        if let report = player.project.solve?.report {
            let figures = [
                ("Frames solved", (report.solvedShare * 100).rounded(.down).fixed(0) + "%"),
                ("Reprojection error", report.reprojectionError.fixed(2) + " px"),
            ]
            for (name, value) in figures {
                var row = column.row(20, gap: 2)
                ui.text(value, in: row.cutRight(72), Theme.text, .right)
                ui.text(name, in: row, Theme.muted)
            }
        } else if player.loader.pictureProgress != nil, player.project.wantsSolve {
            ui.paragraph("The picture is being analysed.", in: &column)
        } else {
            let source = player.project.prior.kind.rawValue
            ui.paragraph("The camera is not solved from the picture. Its direction comes from \(source).", in: &column)
        }
        var row = column.row(24, gap: 4)
        if ui.toggle("tracking", row.cutRight(36, gap: 2), isOn: player.tracking != nil) != nil {
            player.perform(.toggleTracking)
        }
        let help = KeyMap.tooltip("Draw them over the picture, in this window only", .toggleTracking)
        ui.touch("tracking label", row, help: help)
        ui.text("Tracked points, horizon and grid", in: row)
    }

    private func drawMarks(in column: inout Column) {
        ui.paragraph(
            "Fit finds the lens and the aim from the picture. If the camera is still, first pause and click on the ground "
                + "under the real car. To mend a receiver's error instead, drag the car's foot onto the real one.",
            in: &column)
        if player.project.scene.drivers.count > 1 { chooseDriver(in: &column) }
        guard player.jobs[.fit] == nil else { return progress(of: .fit, in: &column) }
        let (marks, halves) = (player.marks, column.row().columns(2, gap: 8))
        button("Clear", halves[0], .clearMarks, isEnabled: !marks.isEmpty)
        let title = marks.isEmpty ? "Fit" : "Fit to " + marks.count.counted("mark")
        if ui.button("Fit", title, halves[1], .primary) { player.perform(.fitMarks) }
        if let fit = player.calibration {
            ui.paragraph(([fit.summary] + fit.notes.map(\.text.printable)).joined(separator: "\n"), in: &column)
        }
        for (index, mark) in marks.enumerated() {
            var row = column.row(22, gap: 2)
            if ui.button("remove mark \(index)", .close, row.cutRight(22), help: "Remove this mark") {
                player.perform(.removeMark(index: index))
            }
            let touch = ui.touch("mark \(index)", row, help: "Go to this mark", cursor: .hand)
            ui.circle(row.cutLeft(8, gap: 8).centre, radius: 3, Theme.good)
            let isLit = touch.isLit || mark.frame == player.playback.frame
            ui.text("Frame \(mark.frame), \(mark.driver.printable)", in: row, isLit ? Theme.text : Theme.muted)
            if touch.isClicked { player.perform(.step(frames: mark.frame - player.playback.frame)) }
        }
    }
}
