// A C interface to one window. GLFW creates the window, Dear ImGui supplies the basic controls, and SDL plays sound.
// Lengths are in points, and one point is `cw_density()` pixels. Positions are measured from the top left corner.
// Colours are 0xAABBGGRR. Call these functions only on the thread that opened the window. The exceptions are `cw_wake`
// and the sound functions.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define CW_ENUM enum __attribute__((enum_extensibility(closed)))
#pragma clang assume_nonnull begin

typedef struct {
    double x, y;
} CWPoint;

typedef struct {
    double x, y, width, height;
} CWRect;

// The window.

/// Opens the window. Returns null on success, and otherwise the reason for the failure.
const char *_Nullable cw_open(const char *title, int width, int height);
void cw_close(void);
void cw_set_title(const char *title);
void cw_toggle_full_screen(void);
void cw_copy(const char *text);
double cw_density(void);
CWPoint cw_size(void);

/// Processes pending events. If there are none, it waits up to `seconds` for one.
void cw_wait(double seconds);
/// Makes `cw_wait` return early. Any thread may call this function.
void cw_wake(void);
/// Whether the window must be redrawn, because of new input, a new window size or a missing glyph.
bool cw_is_stale(void);
void cw_begin_frame(uint32_t background);
void cw_end_frame(void);

// Input.

typedef CW_ENUM {
    CWEventKindCharacter, CWEventKindLeft,  CWEventKindRight,  CWEventKindHome, CWEventKindEnd,
    CWEventKindTab,       CWEventKindEnter, CWEventKindEscape, CWEventKindDrop, CWEventKindClose,
} CWEventKind;

typedef struct {
    CWEventKind kind;
    uint32_t character;
    bool control, shift;
    /// The path of a dropped file. The string is valid until the next call to `cw_next_event`.
    const char *_Null_unspecified path;
} CWEvent;

/// Stores this frame's next event in `event`, or returns false if no events are left. Keys that were typed into a text
/// field are not reported.
bool cw_next_event(CWEvent *event);
CWPoint cw_pointer(void);
/// How far the mouse wheel has turned in this frame, in notches. It is 0 while a dialog is open or a control is held.
double cw_wheel(void);
bool cw_is_shift_down(void);

typedef struct {
    bool hovered, pressed, held, released;
    /// The pointer's movement since the button was pressed. It is valid while the button is held and on release.
    CWPoint drag;
    double wheel;
} CWTouch;

/// Makes a rectangle respond to the pointer. If two overlap, the one that was added first gets the input.
CWTouch cw_touch(const char *name, CWRect rect);

typedef CW_ENUM { CWCursorHand, CWCursorSideways, CWCursorMove } CWCursor;
void cw_set_cursor(CWCursor cursor);

// Containers and editors.

typedef struct {
    uint32_t text, faint, field, popup, line, accent;
} CWPalette;
void cw_set_palette(CWPalette palette);

/// Begins a scrolling area. Returns the y coordinate of the content's top, which moves up as the user scrolls down.
double cw_begin_scroll(const char *name, CWRect rect);
void cw_end_scroll(double bottom);

void cw_open_popup(const char *name);
/// If this returns true, draw the popup's content and call `cw_end_popup`. A modal popup dims and disables everything
/// else.
bool cw_begin_popup(const char *name, CWRect rect, bool modal);
void cw_end_popup(bool close);

typedef struct {
    /// Whether the field is being edited. The field draws its own text only during an edit.
    bool is_editing;
    /// The new text if an edit has just finished, and otherwise null. It is valid until the next `cw_text_field` call.
    const char *_Nullable entered;
} CWField;
CWField cw_text_field(const char *name, CWRect rect, const char *text);
/// Draws a colour picker for `rgb`, which is three values from 0 to 1. Returns true if the user changed the colour.
bool cw_color_picker(CWRect rect, float *rgb);
/// Whether the user is holding the mouse button down on a control, or is editing a text field.
bool cw_is_interacting(void);

// Text.

typedef CW_ENUM { CWFontBody, CWFontSmall, CWFontStrong, CWFontTitle } CWFont;

/// Called for each character that no loaded font has. The callback may call `cw_add_font` to supply a font.
typedef void (*CWFontFinder)(uint32_t character, bool bold);
void cw_set_font_finder(CWFontFinder finder);
void cw_add_font(const char *path, int face, bool bold);

/// Returns the size of the text when it is wrapped to the width `wrap`. A `wrap` of 0 turns wrapping off.
CWPoint cw_text_size(const char *text, CWFont font, double wrap);
void cw_text(const char *text, CWPoint at, CWFont font, uint32_t color, double wrap);

// Drawing.

void cw_fill_rect(CWRect rect, uint32_t color, double radius);
void cw_stroke_rect(CWRect rect, uint32_t color, double radius);
/// Draws a circle. If `width` is 0, the circle is filled.
void cw_circle(CWPoint centre, double radius, uint32_t color, double width);
void cw_line(const CWPoint *points, int count, uint32_t color, double width);
void cw_fill_convex(const CWPoint *points, int count, uint32_t color);
void cw_push_clip(CWRect rect);
void cw_pop_clip(void);
/// While `on_top` is true, shapes and text are drawn in front of everything else.
void cw_draw_on_top(bool on_top);

uint32_t cw_make_texture(void);
void cw_fill_texture(uint32_t texture, const uint8_t *rgba, int width, int height);
void cw_free_texture(uint32_t texture);
void cw_image(uint32_t texture, CWRect rect);

// Sound. The data is a series of pairs, each a left and a right sample. These functions need no window. Any thread may
// call them, but only one thread at a time.

/// Opens the default device, which is silent until something is queued. Returns false if there is no device. `rate` is
/// in sample pairs a second.
bool cw_open_sound(int rate);
void cw_close_sound(void);
void cw_queue_sound(const int16_t *samples, int pairs);
/// Returns the number of queued sample pairs that the device has not taken yet.
int cw_queued_sound(void);
void cw_clear_sound(void);

#pragma clang assume_nonnull end
#ifdef __cplusplus
}
#endif
