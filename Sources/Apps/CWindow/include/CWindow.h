// One window, made with GLFW, the parts of Dear ImGui that its controls are built from, and its sound, through SDL.
// Lengths are in points from the top left corner; a point is `cw_density()` pixels. Colours are 0xAABBGGRR.
// Everything but `cw_wake` and the sound belongs to the thread that opened the window.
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
/// Ends a wait, from any thread.
void cw_wake(void);
/// Whether input, a new size or a new glyph has yet to be shown.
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
    /// A dropped file, valid until the next call.
    const char *_Null_unspecified path;
} CWEvent;

/// The next event of this frame that no text field took.
bool cw_next_event(CWEvent *event);
CWPoint cw_pointer(void);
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

/// Returns the top of the content, which lies above the rectangle once scrolled.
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
    /// The new text once an edit is finished, valid until the next call.
    const char *_Nullable entered;
} CWField;
CWField cw_text_field(const char *name, CWRect rect, const char *text);
/// True when it changed `rgb`, three values from 0 to 1.
bool cw_color_picker(CWRect rect, float *rgb);
/// Whether a control is held or typed in.
bool cw_is_interacting(void);

// Text.

typedef CW_ENUM { CWFontBody, CWFontSmall, CWFontStrong, CWFontTitle } CWFont;

/// Called for each character that no loaded font has. The callback may call `cw_add_font` to supply a font.
typedef void (*CWFontFinder)(uint32_t character, bool bold);
void cw_set_font_finder(CWFontFinder finder);
void cw_add_font(const char *path, int face, bool bold);

/// A `wrap` of 0 keeps the text on one line.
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
/// While set, drawing goes over everything else.
void cw_draw_on_top(bool on_top);

uint32_t cw_make_texture(void);
void cw_fill_texture(uint32_t texture, const uint8_t *rgba, int width, int height);
void cw_free_texture(uint32_t texture);
void cw_image(uint32_t texture, CWRect rect);

// Sound, as pairs of a left and a right sample. It belongs to any one thread at a time, and needs no window.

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
