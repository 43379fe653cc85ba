// Dear ImGui 1.86 samples the keys and the pointer once a frame, so a slow frame would lose a quick click or drag.
// Input is queued here instead, and each frame takes only as many events as Dear ImGui can distinguish.
#include <backends/imgui_impl_glfw.h>

#include <cstring>
#include <deque>
#include <string>

#include "Shared.h"

using namespace cw;

namespace {

struct Input {
    enum Kind { move, button, wheel, key, character, drop, close } kind;
    int code = 0;
    bool isDown = false;
    int modifiers = 0;
    ImVec2 amount{};
    std::string path{};
};

std::deque<Input> queue;
/// The events of this frame that the program will read with `cw_next_event`.
std::deque<std::pair<CWEvent, std::string>> events;
ImVec2 pointer{-FLT_MAX, -FLT_MAX};
bool buttons[3];
int modifiers = 0;

void pass(CWEventKind kind, uint32_t character = 0, const std::string &path = "") {
    const bool control = modifiers & GLFW_MOD_CONTROL, shift = modifiers & GLFW_MOD_SHIFT;
    events.push_back({{kind, character, control, shift, ""}, path});
}

/// Returns the Latin letter that the key has in the user's keyboard layout. If it has no Latin letter there, the letter
/// of the same key on a US keyboard is returned. Returns 0 if the key is not a letter in either layout.
uint32_t letterOn(int key) {
    const char *name = glfwGetKeyName(key, 0);
    if (name && name[0] >= 'a' && name[0] <= 'z') return name[0];
    return key >= GLFW_KEY_A && key <= GLFW_KEY_Z ? key - GLFW_KEY_A + 'a' : 0;
}

void passKey(int key, bool isTyping) {
    if (modifiers & GLFW_MOD_CONTROL) {
        const uint32_t letter = letterOn(key);
        if (letter && (!isTyping || letter == 's')) pass(CWEventKindCharacter, letter);
        return;
    }
    if (isTyping) return;
    switch (key) {
        case GLFW_KEY_LEFT: return pass(CWEventKindLeft);
        case GLFW_KEY_RIGHT: return pass(CWEventKindRight);
        case GLFW_KEY_HOME: return pass(CWEventKindHome);
        case GLFW_KEY_END: return pass(CWEventKindEnd);
        case GLFW_KEY_TAB: return pass(CWEventKindTab);
        case GLFW_KEY_ENTER:
        case GLFW_KEY_KP_ENTER: return pass(CWEventKindEnter);
        case GLFW_KEY_ESCAPE: return pass(CWEventKindEscape);
    }
}

/// Returns the modifier keys that are down after the event. X11 reports their state from before the event, which is out
/// of date when the event is itself a press or release of Shift or Ctrl.
int modifiersAfter(const Input &input) {
    int own = 0;
    if (input.code == GLFW_KEY_LEFT_SHIFT || input.code == GLFW_KEY_RIGHT_SHIFT) own = GLFW_MOD_SHIFT;
    if (input.code == GLFW_KEY_LEFT_CONTROL || input.code == GLFW_KEY_RIGHT_CONTROL) own = GLFW_MOD_CONTROL;
    return input.isDown ? input.modifiers | own : input.modifiers & ~own;
}

/// Applies one input event. Returns false if the next event must wait until the next frame.
bool apply(const Input &input, ImGuiIO &io) {
    const bool isTyping = ImGui::GetActiveID() && ImGui::GetInputTextState(ImGui::GetActiveID());
    switch (input.kind) {
        case Input::move: pointer = input.amount; return queue.empty() || queue.front().kind != Input::button;
        case Input::button:
            buttons[input.code] = input.isDown;
            modifiers = input.modifiers;
            return false;
        case Input::wheel: io.MouseWheel += input.amount.y; return true;
        case Input::character:
            if (isTyping) {
                io.AddInputCharacter(input.code);
            } else {
                pass(CWEventKindCharacter, input.code);
            }
            return !isTyping;
        case Input::key:
            modifiers = modifiersAfter(input);
            ImGui_ImplGlfw_KeyCallback(window, input.code, 0, input.isDown && isTyping ? GLFW_PRESS : GLFW_RELEASE, 0);
            if (input.isDown) passKey(input.code, isTyping);
            return !isTyping;
        case Input::drop: pass(CWEventKindDrop, 0, input.path); return true;
        case Input::close: pass(CWEventKindClose); return true;
    }
    return true;
}

void queueMove(ImVec2 to) {
    if (!queue.empty() && queue.back().kind == Input::move) queue.pop_back();
    queue.push_back({Input::move, 0, false, 0, to});
}

void onMove(GLFWwindow *, double x, double y) {
    // On Wayland, window coordinates are not pixels.
    int width, pixelWidth;
    glfwGetWindowSize(window, &width, nullptr);
    glfwGetFramebufferSize(window, &pixelWidth, nullptr);
    const double scale = width > 0 ? static_cast<double>(pixelWidth) / width : 1;
    queueMove(ImVec2(x * scale, y * scale));
}

}  // namespace

void cw::listenForInput() {
    glfwSetCursorPosCallback(window, onMove);
    glfwSetCursorEnterCallback(window, [](GLFWwindow *, int entered) {
        const bool isDragging = glfwGetMouseButton(window, GLFW_MOUSE_BUTTON_LEFT) == GLFW_PRESS;
        if (!entered && !isDragging) queueMove({-FLT_MAX, -FLT_MAX});
    });
    glfwSetMouseButtonCallback(window, [](GLFWwindow *, int button, int action, int held) {
        if (button < IM_ARRAYSIZE(buttons)) queue.push_back({Input::button, button, action == GLFW_PRESS, held});
    });
    glfwSetScrollCallback(window, [](GLFWwindow *, double x, double y) {
        queue.push_back({Input::wheel, 0, false, 0, ImVec2(x, y)});
    });
    glfwSetKeyCallback(window, [](GLFWwindow *, int key, int, int action, int held) {
        if (key >= 0) queue.push_back({Input::key, key, action != GLFW_RELEASE, held});
    });
    glfwSetCharCallback(window, [](GLFWwindow *, unsigned character) {
        queue.push_back({Input::character, static_cast<int>(character)});
    });
    glfwSetDropCallback(window, [](GLFWwindow *, int count, const char **paths) {
        for (int index = 0; index < count; index++) queue.push_back({Input::drop, 0, false, 0, {}, paths[index]});
    });
    glfwSetWindowCloseCallback(window, [](GLFWwindow *) { queue.push_back({Input::close}); });
    glfwSetWindowRefreshCallback(window, [](GLFWwindow *) { markStale(); });
    glfwSetFramebufferSizeCallback(window, [](GLFWwindow *, int, int) { markStale(); });
    glfwSetWindowContentScaleCallback(window, [](GLFWwindow *, float, float) { markStale(); });
}

bool cw::hasQueuedInput() { return !queue.empty(); }

void cw::feedInput() {
    ImGuiIO &io = ImGui::GetIO();
    for (bool goesOn = true; goesOn && !queue.empty();) {
        const Input input = std::move(queue.front());
        queue.pop_front();
        goesOn = apply(input, io);
        markStale();
    }
    std::memcpy(io.MouseDown, buttons, sizeof buttons);
#if IMGUI_VERSION_NUM >= 18900
    // Newer versions of Dear ImGui take input as events. Ours are added last, so they override what the backend has
    // just read from GLFW.
    io.ConfigInputTrickleEventQueue = false;
    io.AddMousePosEvent(pointer.x, pointer.y);
    io.AddKeyEvent(ImGuiMod_Ctrl, modifiers & GLFW_MOD_CONTROL);
    io.AddKeyEvent(ImGuiMod_Shift, modifiers & GLFW_MOD_SHIFT);
    for (const ImGuiKey unused : {ImGuiMod_Alt, ImGuiMod_Super}) io.AddKeyEvent(unused, false);
#else
    io.MousePos = pointer;
    io.KeyCtrl = modifiers & GLFW_MOD_CONTROL;
    io.KeyShift = modifiers & GLFW_MOD_SHIFT;
    io.KeyAlt = io.KeySuper = false;
#endif
    // A shortcut such as Save ends the current text edit, so that the edit is saved too.
    if (!events.empty() && ImGui::GetInputTextState(ImGui::GetActiveID())) ImGui::ClearActiveID();
}

bool cw_next_event(CWEvent *event) {
    static std::string path;
    if (events.empty()) return false;
    *event = events.front().first;
    path = std::move(events.front().second);
    event->path = path.c_str();
    events.pop_front();
    return true;
}

CWPoint cw_pointer(void) { return points(pointer); }
double cw_wheel(void) { return ImGui::IsWindowHovered() ? ImGui::GetIO().MouseWheel : 0; }
bool cw_is_shift_down(void) { return modifiers & GLFW_MOD_SHIFT; }
