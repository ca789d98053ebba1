/* The page: the styles, an import map that holds each module, and the runs. Whatever came from the
 * user's program is inside a run's base64, so nothing of it is ever read as markup. */
#include "cli/view/page.h"

#include "cli/command.h"
#include "cli/view/encodings.h"
#include "cli/view/recording.h"

#include <resolv.h>
#include <stb/stb_ds.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

extern const embedded_file view_styles[], view_modules[];

static const char page_start[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; "
    "style-src 'unsafe-inline'; script-src data: 'unsafe-inline'\">\n"
    "<link rel=\"icon\" href=\"data:,\">\n<title>strata view</title>\n<style>\n";

static void put_base64(FILE *out, const void *bytes, size_t count) {
    enum { PIECE_BYTES = 3 << 10 };
    char text[PIECE_BYTES / 3 * 4 + 1];
    for (size_t done = 0; done < count; done += PIECE_BYTES) {
        size_t piece = count - done < PIECE_BYTES ? count - done : PIECE_BYTES;
        b64_ntop((const unsigned char *)bytes + done, piece, text, sizeof text);
        fputs(text, out);
    }
}

void put_page_code(FILE *out, const embedded_file *styles, const embedded_file *modules) {
    fputs(page_start, out);
    for (const embedded_file *each = styles; each->name != NULL; each++) {
        fwrite(each->start, 1, (size_t)(each->end - each->start), out);
    }
    fputs("</style>\n<script type=\"importmap\">{\"imports\": {", out);
    for (const embedded_file *each = modules; each->name != NULL; each++) {
        fprintf(out, "%s\n\"%s\": \"data:text/javascript;base64,", each > modules ? "," : "",
                each->name);
        put_base64(out, each->start, (size_t)(each->end - each->start));
        fputc('"', out);
    }
    fputs("\n}}</script>\n<body>\n<noscript>This page needs JavaScript.</noscript>\n", out);
}

/* A label is an option that has been checked, so it holds no markup. */
static bool put_run(FILE *out, const recording *run) {
    uLongf size = compressBound(arrlenu(run->bytes));
    Bytef *packed = malloc(size);
    bool is_packed = packed != NULL && compress2(packed, &size, run->bytes, arrlenu(run->bytes),
                                                 Z_BEST_SPEED) == Z_OK;
    if (is_packed) {
        fprintf(out, "<script type=\"text/plain\" class=\"run\" data-label=\"%s\">", run->label);
        put_base64(out, packed, size);
        fputs("</script>\n", out);
    }
    free(packed);
    return is_packed;
}

bool write_page(const void *content, FILE *out) {
    const page_content *page = content;
    put_page_code(out, view_styles, view_modules);
    fputs("<script id=\"encodings\" type=\"application/json\">", out);
    put_encodings(out, page->compiled);
    fputs("</script>\n", out);
    for (size_t i = 0; i < page->count; i++) {
        if (!put_run(out, &page->runs[i])) {
            command_error("out of memory");
            return false;
        }
    }
    fputs("<script type=\"module\">import \"viewer/main.js\";</script>\n</html>\n", out);
    return true;
}
