#include <cstdio>
#include <map>
#include <string>

#include "Shared.h"

using namespace cw;

namespace {

CWPalette palette;

/// The text of a field as it was when editing began, and as it is now.
struct Draft {
    std::string original, text;
};
std::map<ImGuiID, Draft> drafts;

}  // namespace

void cw_set_palette(CWPalette newPalette) { palette = newPalette; }

void cw::applyStyle() {
    ImGuiStyle &style = ImGui::GetStyle();
    style.WindowPadding = style.ItemSpacing = {0, 0};
    style.WindowMinSize = {1, 1};
    style.WindowBorderSize = 0;
    style.FrameRounding = pixels(4);
    style.PopupRounding = style.ScrollbarRounding = pixels(8);
    style.ScrollbarSize = std::round(pixels(10));
    style.GrabMinSize = pixels(24);
    style.ItemInnerSpacing = pixels(CWPoint{8, 8});
    const auto set = [&](ImGuiCol part, uint32_t color) { style.Colors[part] = ImGui::ColorConvertU32ToFloat4(color); };
    set(ImGuiCol_Text, palette.text);
    set(ImGuiCol_TextSelectedBg, (palette.accent & ~IM_COL32_A_MASK) | IM_COL32(0, 0, 0, 90));
    set(ImGuiCol_FrameBg, palette.field);
    set(ImGuiCol_PopupBg, palette.popup);
    set(ImGuiCol_Border, palette.line);
    set(ImGuiCol_ScrollbarBg, 0);
    set(ImGuiCol_ScrollbarGrab, palette.line);
    set(ImGuiCol_ScrollbarGrabHovered, palette.faint);
    set(ImGuiCol_ScrollbarGrabActive, palette.faint);
    set(ImGuiCol_ModalWindowDimBg, IM_COL32(0, 0, 0, 140));
}

CWTouch cw_touch(const char *name, CWRect rect) {
    CWTouch touch{};
    const ImGuiID id = ImGui::GetID(name);
    const ImRect box = pixels(rect);
    if (!ImGui::ItemAdd(box, id)) return touch;
    const bool wasHeld = ImGui::GetActiveID() == id;
    ImGui::ButtonBehavior(box, id, &touch.hovered, &touch.held);
    const ImGuiIO &io = ImGui::GetIO();
    touch.pressed = touch.held && !wasHeld;
    touch.released = wasHeld && !touch.held;
    if ((touch.held || touch.released) && ImGui::IsMousePosValid()) {
        touch.drag = points({io.MousePos.x - io.MouseClickedPos[0].x, io.MousePos.y - io.MouseClickedPos[0].y});
    }
    if (touch.hovered) touch.wheel = io.MouseWheel;
    return touch;
}

void cw_set_cursor(CWCursor cursor) {
    const ImGuiMouseCursor shapes[] = {ImGuiMouseCursor_Hand, ImGuiMouseCursor_ResizeEW, ImGuiMouseCursor_ResizeAll};
    ImGui::SetMouseCursor(shapes[cursor]);
}

bool cw_is_interacting(void) { return ImGui::IsAnyItemActive(); }

double cw_begin_scroll(const char *name, CWRect rect) {
    const ImRect box = pixels(rect);
    ImGui::SetCursorScreenPos(box.Min);
    ImGui::BeginChild(name, ImMax(box.GetSize(), {1, 1}), false, ImGuiWindowFlags_NoNav);
    return points(ImGui::GetCursorScreenPos()).y;
}

void cw_end_scroll(double bottom) {
    ImGui::SetCursorScreenPos({ImGui::GetWindowPos().x, pixels(bottom)});
    ImGui::Dummy({0, 0});
    ImGui::EndChild();
}

void cw_open_popup(const char *name) {
    if (!ImGui::IsPopupOpen(name)) ImGui::OpenPopup(name);
}

bool cw_begin_popup(const char *name, CWRect rect, bool modal) {
    if (!ImGui::IsPopupOpen(name)) return false;
    ImGui::SetNextWindowPos(pixels(rect).Min);
    ImGui::SetNextWindowSize(pixels(rect).GetSize());
    const ImGuiWindowFlags flags = ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoNav |
                                   ImGuiWindowFlags_NoScrollWithMouse | ImGuiWindowFlags_Popup;
    if (modal) GImGui->DimBgRatio = 1;  // Dim at once, because a fade would need extra redraws.
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, ImGui::GetStyle().PopupRounding);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, ImGui::GetStyle().PopupBorderSize);
    const bool isOpen =
        modal ? ImGui::BeginPopupModal(name, nullptr, flags) : ImGui::BeginPopupEx(ImGui::GetID(name), flags);
    ImGui::PopStyleVar(2);
    if (isOpen && ImGui::IsWindowAppearing()) markStale();
    return isOpen;
}

void cw_end_popup(bool close) {
    if (close) {
        ImGui::CloseCurrentPopup();
        markStale();
    }
    ImGui::EndPopup();
}

CWField cw_text_field(const char *name, CWRect rect, const char *text) {
    static char buffer[4096];
    const std::string label = std::string("##") + name;
    const ImGuiID id = ImGui::GetID(label.c_str());
    const auto draft = drafts.find(id);
    const bool wasEditing = draft != drafts.end();
    std::snprintf(buffer, sizeof buffer, "%s", wasEditing ? draft->second.text.c_str() : text);
    requireGlyphs(buffer);

    const ImRect box = pixels(rect);
    ImGui::SetCursorScreenPos(box.Min);
    ImGui::SetNextItemWidth(ImMax(box.GetWidth(), 1.0f));
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {pixels(7), (box.GetHeight() - ImGui::GetFontSize()) / 2});
    ImGui::PushStyleColor(ImGuiCol_Text, wasEditing ? palette.text : 0);
    ImGui::InputText(label.c_str(), buffer, sizeof buffer, ImGuiInputTextFlags_AutoSelectAll);
    ImGui::PopStyleColor();
    ImGui::PopStyleVar();

    if (ImGui::IsItemActive()) {
        drafts.try_emplace(id, Draft{text, ""}).first->second.text = buffer;
        cw_stroke_rect(rect, palette.accent, 4);
        return {wasEditing, nullptr};
    }
    if (!wasEditing) return {false, nullptr};
    const bool isChanged = draft->second.original != buffer;
    drafts.erase(draft);
    return {true, isChanged ? buffer : nullptr};
}

bool cw_color_picker(CWRect rect, float *rgb) {
    ImGui::SetCursorScreenPos(pixels(rect).Min);
    ImGui::SetNextItemWidth(pixels(rect).GetWidth());
    return ImGui::ColorPicker3("##color", rgb,
                               ImGuiColorEditFlags_NoInputs | ImGuiColorEditFlags_NoSidePreview |
                                   ImGuiColorEditFlags_NoSmallPreview | ImGuiColorEditFlags_NoOptions);
}
