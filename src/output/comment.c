#include "callsift/output/comment.h"

#include "renderers.h"

// GitHub takes 65,536 characters, and none has less than a byte. The rest is for the last lines.
enum { MOST_BYTES = 65000, LONGEST_LINE = 8000 };

void comment_write(Writer *out, Text markdown)
{
    if (markdown.length <= MOST_BYTES) {
        write_text(out, markdown);
        return;
    }
    size_t written = 0;
    int64_t left_out = 0;
    bool is_folded = false, is_fenced = false, is_full = false;
    while (markdown.length > 0) {
        const Text line = text_take_until(&markdown, '\n');
        // One monstrous name must not cost all that follows.
        is_full |= line.length <= LONGEST_LINE && written + line.length >= MOST_BYTES;
        if (is_full || line.length > LONGEST_LINE) {
            left_out += line.length > 0 && !text_is(line, FOLD_END);
            continue;
        }
        is_folded = text_starts_with(line, FOLD_START) || (is_folded && !text_is(line, FOLD_END));
        is_fenced ^= text_starts_with(line, FENCE);
        write_text(out, line);
        write_char(out, '\n');
        written += line.length + 1;
    }
    write_string(out, is_fenced ? FENCE "\n" : "");
    write_format(out,
                 "%s\n%s lines are left out, so that this fits into a comment. Text and JSON have "
                 "them all.\n\n",
                 is_folded ? "\n" FOLD_END "\n" : "", number_grouped(left_out).text);
}
