#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_opengl3.h>

#include <algorithm>
#include <cstdlib>
#include <mutex>
#include <string>

#include "Shared.h"

using namespace cw;

namespace {

std::string lastError;
/// This lock stops `cw_wake` from calling GLFW while GLFW is starting or shutting down.
std::mutex lifetime;

struct {
    int x, y, width, height;
} beforeFullScreen;

/// Returns the monitor that contains the window's centre.
GLFWmonitor *currentMonitor() {
    int x, y, width, height, count;
    glfwGetWindowPos(window, &x, &y);
    glfwGetWindowSize(window, &width, &height);
    GLFWmonitor **monitors = glfwGetMonitors(&count);
    for (int index = 0; index < count; index++) {
        int left, top;
        glfwGetMonitorPos(monitors[index], &left, &top);
        const GLFWvidmode *mode = glfwGetVideoMode(monitors[index]);
        const int across = x + width / 2 - left, down = y + height / 2 - top;
        if (mode && across >= 0 && across < mode->width && down >= 0 && down < mode->height) return monitors[index];
    }
    return glfwGetPrimaryMonitor();
}

void readDensity() {
    float scale;
    glfwGetWindowContentScale(window, &scale, nullptr);
    density = std::isfinite(scale) ? std::clamp(scale, 1.0f, 4.0f) : 1;
}

void fitOnScreen() {
    GLFWmonitor *monitor = glfwGetPrimaryMonitor();
    if (!monitor) return;
    int width, height, roomAcross = 0, roomDown = 0;
    glfwGetWindowSize(window, &width, &height);
    glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &roomAcross, &roomDown);
    if (roomAcross <= 0 || roomDown <= 0) return;
    glfwSetWindowSizeLimits(window, std::min<int>(pixels(800), roomAcross), std::min<int>(pixels(480), roomDown),
                            GLFW_DONT_CARE, GLFW_DONT_CARE);
    glfwSetWindowSize(window, std::min(width, roomAcross), std::min(height, roomDown));
}

}  // namespace

const char *cw_open(const char *title, int width, int height) {
    const std::lock_guard lock(lifetime);
    glfwSetErrorCallback([](int, const char *description) { lastError = description; });
#ifdef GLFW_PLATFORM_X11
    // GLFW 3.4 would try Wayland first, and Wayland's library prints an error if there is no Wayland display.
    const char *display = std::getenv("DISPLAY");
    if (display && *display) glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
#endif
    if (!glfwInit()) return lastError.c_str();
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    // A desktop uses these hints to find the window's entry, Assets/desktop/curbside.desktop, and its icon.
#ifdef GLFW_WAYLAND_APP_ID
    glfwWindowHintString(GLFW_WAYLAND_APP_ID, "curbside");
#endif
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "Curbside");
    glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "curbside");
    window = glfwCreateWindow(width, height, title, nullptr, nullptr);
    if (!window) {
        glfwTerminate();
        return lastError.c_str();
    }
    glfwMakeContextCurrent(window);
    glfwSwapInterval(1);
    readDensity();
    fitOnScreen();

    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui::GetIO().ConfigInputTextCursorBlink = false;  // Blinking would keep an idle window drawing.
    ImGui_ImplGlfw_InitForOpenGL(window, false);
    ImGui_ImplOpenGL3_Init("#version 330 core");
    ImGui_ImplOpenGL3_CreateDeviceObjects();
    listenForInput();
    glfwShowWindow(window);
    markStale();
    return nullptr;
}

void cw_close(void) {
    const std::lock_guard lock(lifetime);
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
    glfwTerminate();
    window = nullptr;
}

void cw_set_title(const char *title) { glfwSetWindowTitle(window, title); }
void cw_copy(const char *text) { glfwSetClipboardString(window, text); }
double cw_density(void) { return density; }
CWPoint cw_size(void) { return points(ImGui::GetIO().DisplaySize); }
bool cw_is_stale(void) { return staleFrames > 0 || hasQueuedInput(); }

void cw_toggle_full_screen(void) {
    auto &before = beforeFullScreen;
    if (glfwGetWindowMonitor(window)) {
        glfwSetWindowMonitor(window, nullptr, before.x, before.y, before.width, before.height, GLFW_DONT_CARE);
    } else if (GLFWmonitor *monitor = currentMonitor()) {
        const GLFWvidmode *mode = glfwGetVideoMode(monitor);
        if (!mode) return;
        glfwGetWindowPos(window, &before.x, &before.y);
        glfwGetWindowSize(window, &before.width, &before.height);
        glfwSetWindowAttrib(window, GLFW_AUTO_ICONIFY, GLFW_FALSE);
        glfwSetWindowMonitor(window, monitor, 0, 0, mode->width, mode->height, GLFW_DONT_CARE);
    }
    markStale();
}

void cw_wait(double seconds) {
    if (seconds > 0) {
        glfwWaitEventsTimeout(seconds);
    } else {
        glfwPollEvents();
    }
}

void cw_wake(void) {
    const std::lock_guard lock(lifetime);
    if (window) glfwPostEmptyEvent();
}

void cw_begin_frame(uint32_t background) {
    staleFrames = std::max(staleFrames - 1, 0);
    readDensity();
    prepareFonts();
    applyStyle();
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplGlfw_NewFrame();

    ImGuiIO &io = ImGui::GetIO();
    int width, height;
    glfwGetFramebufferSize(window, &width, &height);
    io.DisplaySize = ImVec2(width, height);
    io.DisplayFramebufferScale = {1, 1};
    io.DeltaTime = std::max(io.DeltaTime, 1e-6f);
    feedInput();
    ImGui::NewFrame();

    const ImVec4 color = ImGui::ColorConvertU32ToFloat4(background);
    glClearColor(color.x, color.y, color.z, 1);
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize(io.DisplaySize);
    ImGui::Begin("window", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoScrollWithMouse | ImGuiWindowFlags_NoBringToFrontOnFocus |
                     ImGuiWindowFlags_NoNav);
}

void cw_end_frame(void) {
    ImGui::End();
    ImGui::Render();
    glClear(GL_COLOR_BUFFER_BIT);
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    glfwSwapBuffers(window);
}
