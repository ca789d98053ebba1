/* The page of one run, or of several side by side. */
#include "cli/command.h"
#include "cli/page/page.h"
#include "cli/view/encodings.h"
#include "cli/view/recording.h"

#include <stb/stb_ds.h>

static const page_kind kind = {{"viewer/view.css"}, "viewer/main.js"};

bool write_page(const void *content, FILE *out) {
    const page_content *page = content;
    json_t *encodings = describe_encodings(page->compiled);
    page_open(out, &kind, "strata view");
    page_put_json(out, "encodings", encodings);
    json_decref(encodings);
    for (const recording *run = page->runs; run < page->runs + page->count; run++) {
        if (!page_put_run(out, run->label, run->bytes, arrlenu(run->bytes))) {
            command_error("out of memory");
            return false;
        }
    }
    page_close(out, &kind);
    return true;
}
