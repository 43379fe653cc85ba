import Alignment
import Settings
import Support

/// The camera's aim and lens, by hand or fitted to marks.
struct CameraPage: Panel {
    private static let aim: [SettingKey] = ["camera.yaw", "camera.pitch", "camera.roll", "camera.fov", "camera.height"]

    let ui: Interface
    let player: Player

    func draw(in column: inout Column) {
        rows.draw(Self.aim, in: &column)
        ui.heading("Fit to the picture and marks", in: &column)
        drawMarks(in: &column)
        ui.heading("Direction and lens", in: &column)
        let first: [SettingKey] = ["camera.attitude", "camera.heading"]
        rows.draw(first + Setting.keys(in: "camera").filter { !(Self.aim + first).contains($0) }, in: &column)
    }

    private func drawMarks(in column: inout Column) {
        ui.paragraph(
            "Fit finds the lens and the aim from the picture. Where the camera stands, first pause and click on the ground "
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
