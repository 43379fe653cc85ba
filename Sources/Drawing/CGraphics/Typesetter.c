#include <fontconfig/fontconfig.h>
#include <pango/pangocairo.h>
#include <stdlib.h>
#include <string.h>

#include "CGraphics.h"

static const char families[] = "Inter,sans-serif";

/// The font size at which all text is laid out. The text is scaled as it is drawn, so that it has the same proportions
/// at every size.
enum { layoutSize = 64 };

struct Typesetter {
    PangoLayout *layout;
    PangoFontDescription *font;
    double scale;
};

Typesetter *typesetterNew(void) {
    // Create a separate font map, because Pango's default font map belongs to one thread.
    PangoFontMap *fonts = pango_cairo_font_map_new();
    PangoContext *context = pango_font_map_create_context(fonts);
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    pango_cairo_context_set_font_options(context, options);
    pango_context_set_round_glyph_positions(context, FALSE);

    Typesetter *typesetter = g_new0(Typesetter, 1);
    typesetter->layout = pango_layout_new(context);
    typesetter->font = pango_font_description_new();
    pango_font_description_set_family(typesetter->font, families);
    pango_font_description_set_absolute_size(typesetter->font, layoutSize * PANGO_SCALE);
    pango_layout_set_single_paragraph_mode(typesetter->layout, TRUE);

    cairo_font_options_destroy(options);
    g_object_unref(context);
    g_object_unref(fonts);
    return typesetter;
}

void typesetterFree(Typesetter *typesetter) {
    g_object_unref(typesetter->layout);
    pango_font_description_free(typesetter->font);
    g_free(typesetter);
}

double typesetterSet(Typesetter *typesetter, const char *text, double size, bool isBold) {
    // Digits of equal width stop a number from shifting as its value changes.
    PangoAttrList *attributes = pango_attr_list_new();
    for (size_t start = strcspn(text, "0123456789"); text[start]; start += strcspn(text + start, "0123456789")) {
        PangoAttribute *even = pango_attr_font_features_new("tnum");
        even->start_index = start;
        even->end_index = start += strspn(text + start, "0123456789");
        pango_attr_list_insert(attributes, even);
    }
    pango_layout_set_attributes(typesetter->layout, attributes);
    pango_attr_list_unref(attributes);

    pango_font_description_set_weight(typesetter->font, isBold ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_MEDIUM);
    pango_layout_set_font_description(typesetter->layout, typesetter->font);
    pango_layout_set_text(typesetter->layout, text, -1);
    typesetter->scale = size / layoutSize;
    int width;
    pango_layout_get_size(typesetter->layout, &width, NULL);
    return typesetter->scale * width / PANGO_SCALE;
}

static void emit(Typesetter *typesetter, cairo_t *cairo, void (*draw)(cairo_t *, PangoLayoutLine *)) {
    cairo_save(cairo);
    cairo_scale(cairo, typesetter->scale, typesetter->scale);
    cairo_move_to(cairo, 0, 0);
    draw(cairo, pango_layout_get_line_readonly(typesetter->layout, 0));
    cairo_restore(cairo);
}

void typesetterTrace(Typesetter *typesetter, cairo_t *cairo) { emit(typesetter, cairo, pango_cairo_layout_line_path); }
void typesetterShow(Typesetter *typesetter, cairo_t *cairo) { emit(typesetter, cairo, pango_cairo_show_layout_line); }

char *fontCovering(uint32_t scalar, bool isBold, int *faceIndex) {
    FcPattern *wanted = FcNameParse((const FcChar8 *)families);
    FcCharSet *characters = FcCharSetCreate(), *covered;
    FcCharSetAddChar(characters, scalar);
    FcPatternAddCharSet(wanted, FC_CHARSET, characters);
    FcPatternAddInteger(wanted, FC_WEIGHT, isBold ? FC_WEIGHT_BOLD : FC_WEIGHT_REGULAR);
    FcConfigSubstitute(NULL, wanted, FcMatchPattern);
    FcDefaultSubstitute(wanted);

    FcResult result;
    FcPattern *match = FcFontMatch(NULL, wanted, &result);
    FcChar8 *file;
    char *path = NULL;
    if (match && FcPatternGetCharSet(match, FC_CHARSET, 0, &covered) == FcResultMatch &&
        FcCharSetHasChar(covered, scalar) && FcPatternGetString(match, FC_FILE, 0, &file) == FcResultMatch &&
        FcPatternGetInteger(match, FC_INDEX, 0, faceIndex) == FcResultMatch)
        path = strdup((const char *)file);
    if (match) FcPatternDestroy(match);
    FcCharSetDestroy(characters);
    FcPatternDestroy(wanted);
    return path;
}
