#include "report/why.h"

#include "report/json_ir.h"
#include "support/printable.h"

/* Past this depth lines say how deep they are, so that a long chain still fits a screen. */
enum { DEEPEST_INDENT = 24, LONGEST_INSTRUCTION = 100 };

static void put_indent(Buffer *out, uint32_t depth)
{
    for (uint32_t i = 0; i < MIN_OF(depth, (uint32_t)DEEPEST_INDENT); i++)
        put(out, "  ");
    if (depth > DEEPEST_INDENT)
        put_format(out, "(%u) ", depth);
}

static const char *const basis_key[] = {
    [FROM_LOGIC] = "logic",
    [FROM_IR] = "ir",
    [FROM_NO_UB] = "no-undefined-behaviour",
    [FROM_PROGRESS] = "mustprogress",
    [FROM_LIBRARY] = "library",
    [OBSTACLE] = "obstacle",
};

static const char *const basis_remark[] = {
    [FROM_LOGIC] = "",
    [FROM_IR] = " (stated in the IR)",
    [FROM_NO_UB] = " (assumes no undefined behaviour)",
    [FROM_PROGRESS] = " (assumes `mustprogress`)",
    [FROM_LIBRARY] = " (assumes the standard library)",
    [OBSTACLE] = "",
};

static const char *opening_of(const ProofLine *line)
{
    if (line->depth == 0)
        return line->kind == LINE_FACT ? "proved: " : "unknown: ";
    return line->kind == LINE_MISSING    ? "? not proved: "
           : line->kind == LINE_OBSTACLE ? "! "
                                         : "- ";
}

static void put_evidence(Buffer *out, const ProofLine *line)
{
    put_indent(out, line->depth);
    put(out, "    | ");
    Str instruction = line->instruction;
    instruction.length = MIN_OF(instruction.length, (size_t)LONGEST_INSTRUCTION);
    put_printable(out, instruction);
    put(out, instruction.length < line->instruction.length ? "..." : "");
    if (line->place.line) {
        put(out, "  ; ");
        put_place(out, line->place);
    }
    put_char(out, '\n');
}

void report_proof_text(Buffer *out, const Proof *proof)
{
    Str shown = {0}; /* the last instruction, which is not repeated */
    for (const ProofLine *line = proof->lines; line < proof->lines + proof->count; line++) {
        put_indent(out, line->depth);
        put(out, opening_of(line));
        put_printable(out, line->text);
        put(out, line->kind == LINE_REPEATED ? " (see above)" : "");
        put(out, line->kind == LINE_RULE ? basis_remark[rule_info[line->rule].basis] : "");
        put_char(out, '\n');
        bool is_rule = line->kind == LINE_RULE || line->kind == LINE_OBSTACLE;
        if (is_rule && line->instruction.length && !str_equal(line->instruction, shown)) {
            put_evidence(out, line);
            shown = line->instruction;
        }
        if (line->remedy.length) {
            put_indent(out, line->depth);
            put(out, "  fix: ");
            put_printable(out, line->remedy);
            put_char(out, '\n');
        }
    }
}

static void open_line(Json *json, const char *key, const Module *module, const ProofLine *line)
{
    static const char *const kinds[] = {[LINE_FACT] = "fact",
                                        [LINE_MISSING] = "missing",
                                        [LINE_REPEATED] = "repeated",
                                        [LINE_RULE] = "rule",
                                        [LINE_OBSTACLE] = "obstacle"};
    json_open_object(json, key);
    json_string(json, "kind", kinds[line->kind]);
    json_str(json, "text", line->text);
    if (line->kind == LINE_RULE || line->kind == LINE_OBSTACLE) {
        json_string(json, "rule", rule_info[line->rule].name);
        json_string(json, "basis", basis_key[rule_info[line->rule].basis]);
    }
    if (line->remedy.length)
        json_str(json, "remedy", line->remedy);
    json_function_name(json, "function", function_at(module, line->function));
    if (line->instruction.length)
        json_str(json, "instruction", line->instruction);
    json_place(json, "source", line->place);
    json_open_array(json, "because");
}

void report_proof_json(Json *json, const Program *program, const Proof *proof)
{
    json_open_object(json, NULL);
    json_str(json, "claim", proof->claim);
    json_bool(json, "proved", proof->proved);
    if (proof->shortened)
        json_bool(json, "shortened", true);
    for (uint32_t i = 0; i < proof->count; i++) {
        open_line(json, i ? NULL : "proof", &program->module, &proof->lines[i]);
        uint32_t next_depth = i + 1 < proof->count ? proof->lines[i + 1].depth : 0;
        for (uint32_t depth = next_depth; depth <= proof->lines[i].depth; depth++) {
            json_close_array(json);
            json_close_object(json);
        }
    }
    json_close_object(json);
}
