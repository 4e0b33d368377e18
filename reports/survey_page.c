// A survey as one HTML page. It has no script and loads nothing, and its policy
// forbids both. A picture is an image, so that not even a doctored SVG can act.
#include "reports/survey.h"

#include "reports/chart.h"
#include "reports/escape.h"
#include "reports/prose.h"
#include "reports/wording.h"

extern const char wf_page_style[]; // page.css

static void print_element(wf_text *text, const char *tag, const char *words) {
  wf_appendf(text, "<%s>%s</%s>\n", tag, wf_xml(text->arena, words), tag);
}

static void print_sentences(wf_text *text, const char *tag,
                            const wf_strings *lines) {
  for (int i = 0; i < lines->count; i++)
    wf_appendf(text, "<%s>%s</%s>\n", tag,
               wf_html_sentence(text->arena, lines->items[i]), tag);
}

static void print_tile(wf_text *text, double count, const char *label,
                       bool alarming) {
  wf_appendf(text, "<div%s><b>%s</b>%s</div>\n",
             alarming && count > 0 ? " class=alarm" : "",
             wf_grouped(text->arena, count), label);
}

static void print_overview(wf_text *text, const wf_survey *survey) {
  wf_append(text, "<h1>wavefence report</h1>\n<div class=tiles>\n");
  print_tile(text, wf_count_causes(survey, WF_SURVEY_NEW), "new causes", true);
  print_tile(text, wf_count_causes(survey, WF_SURVEY_KNOWN), "known", false);
  print_tile(text, wf_count_causes(survey, WF_SURVEY_GONE),
             "no longer reproducing", false);
  if (survey->runs.count) {
    print_tile(text, survey->counts.programs, "programs judged", false);
    print_tile(text, survey->counts.vacuous, "vacuous", false);
    print_tile(text, survey->counts.inconclusive, "inconclusive", false);
    print_tile(text, survey->crashes, "crashed or hung llc", true);
  }
  wf_append(text, "</div>\n");
  for (int i = 0; i < survey->errors.count; i++)
    wf_appendf(text, "<p class=error>Left out: %s</p>\n",
               wf_xml(text->arena, survey->errors.items[i]));
}

static void print_runs(wf_text *text, const wf_survey *survey) {
  wf_arena *arena = text->arena;
  if (!survey->runs.count)
    return;
  wf_append(text, "<div class=scroll><table><thead><tr><th>Folder<th "
                  "class=words>Campaign<th>Programs<th>Time</thead><tbody>\n");
  for (int i = 0; i < survey->runs.count; i++) {
    const wf_survey_run *run = &survey->runs.items[i];
    wf_appendf(text,
               "<tr><th><span style=\"color:%s\">&#9632;</span> %s"
               "<td class=words>%s<td>%s<td>%s\n",
               wf_run_colour(i), wf_xml(arena, run->folder),
               wf_xml(arena, run->settings),
               wf_grouped(arena, run->counts.programs),
               wf_duration(arena, run->seconds));
  }
  wf_append(text, "</tbody></table></div>\n");
}

static void print_code(wf_text *text, const wf_record *record) {
  wf_append(text, "<div class=pair><div><h3>Program</h3>\n");
  print_element(text, "pre", record->litmus);
  wf_append(text, "</div><div><h3>Assembly</h3>\n<pre>");
  for (int i = 0; i < record->listing.count; i++) {
    const char *line = record->listing.items[i];
    wf_appendf(text, "<span%s>%s</span>",
               line[0] == '+'                ? " class=added"
               : line[0] == '-'              ? " class=removed"
               : wf_ends_with(line, WF_MARK) ? " class=marked"
                                             : "",
               wf_xml(text->arena, line));
  }
  wf_append(text, "</pre></div></div>\n");
}

static void print_witness(wf_text *text, const wf_survey_cause *cause) {
  wf_arena *arena = text->arena;
  const wf_record *record = cause->record;
  wf_appendf(text, "<h3>How it happens</h3>\n<p>%s <code>%s</code></p>\n<ol>",
             wf_xml(arena, wf_contrast_sentence(arena, record)),
             wf_xml(arena, record->outcome ? record->outcome : ""));
  print_sentences(text, "li", &record->story);
  wf_append(text, "</ol>\n");
  if (cause->picture)
    wf_appendf(text,
               "<img alt=\"The events of the witness, by thread\" "
               "src=\"data:image/svg+xml,%s\">\n",
               wf_uri_path(arena, cause->picture));
}

static void print_record(wf_text *text, const wf_survey_cause *cause) {
  wf_arena *arena = text->arena;
  const wf_record *record = cause->record;
  print_element(text, "h3", wf_finding_title(arena, record));
  print_element(text, "p", wf_blame_sentence(arena, &record->origin));
  print_code(text, record);
  print_witness(text, cause);
  wf_append(text, "<h3>Repair</h3>\n");
  print_sentences(text, "p", &record->repair);
  print_element(text, "p", wf_recheck_sentence(arena, record));
  wf_append(text, "<h3>Assumptions</h3>\n");
  wf_strings assumptions = wf_assumption_lines(arena, record);
  print_sentences(text, "p", &assumptions);
  wf_appendf(text, "<h3>Replay, in <code>%s</code></h3>\n",
             wf_xml(arena, cause->folder));
  print_element(text, "pre", wf_folder_commands(arena, record));
}

static void print_cause(wf_text *text, const wf_survey_cause *cause,
                        bool open) {
  wf_arena *arena = text->arena;
  wf_text facts = {.arena = arena};
  wf_appendf(&facts, "%s \u00B7 %s \u00B7 %s",
             wf_joined(arena, &cause->origins, ", "),
             wf_joined(arena, &cause->targets, ", "), cause->id);
  if (cause->hits > 0)
    wf_appendf(&facts, " \u00B7 %s hit%s", wf_grouped(arena, cause->hits),
               cause->hits > 1 ? "s" : "");
  if (cause->found_after > 0)
    wf_appendf(&facts, " \u00B7 first after %s",
               wf_duration(arena, cause->found_after));
  wf_appendf(text,
             "<details class=\"cause %s\"%s><summary><b>%s</b> &mdash; %s"
             "<span class=faint>%s</span></summary>\n",
             wf_survey_status_name(cause->status), open ? " open" : "",
             wf_xml(arena, cause->cause),
             wf_xml(arena, wf_describe_cause(arena, cause)),
             wf_xml(arena, facts.data));
  if (cause->record)
    print_record(text, cause);
  else if (cause->test)
    wf_appendf(text, "<p>Its test is <code>%s</code>.</p>\n",
               wf_xml(arena, cause->test));
  else
    print_element(text, "p", "No folder was kept for it.");
  wf_append(text, "</details>\n");
}

static void print_causes(wf_text *text, const wf_survey *survey,
                         wf_survey_status status) {
  int count = wf_count_causes(survey, status);
  if (!count && status != WF_SURVEY_NEW)
    return;
  wf_appendf(text, "<h2>%s (%d)</h2>\n%s", wf_survey_status_title(status),
             count, count ? "" : "<p>Nothing new was found.</p>\n");
  for (int i = 0; i < survey->causes.count; i++)
    if (survey->causes.items[i].status == status)
      print_cause(text, &survey->causes.items[i],
                  count == 1 && status == WF_SURVEY_NEW);
}

static void print_totals(wf_text *text, const wf_survey *survey) {
  static const char *const names[] = {"Programs", "Vacuous", "Inconclusive",
                                      "Unsound"};
  for (int row = 0; row < WF_COUNT(names); row++) {
    wf_appendf(text, "<tr class=total><th>%s", names[row]);
    for (int t = 0; t < survey->targets.count; t++) {
      const wf_survey_counts *counts = &survey->targets.items[t].counts;
      const double values[] = {counts->programs, counts->vacuous,
                               counts->inconclusive, counts->unsound};
      wf_appendf(text, "<td>%s", wf_grouped(text->arena, values[row]));
    }
  }
}

static void print_coverage(wf_text *text, const wf_survey *survey) {
  wf_arena *arena = text->arena;
  if (!survey->targets.count)
    return;
  wf_append(text,
            "<h2>Coverage</h2>\n<p class=faint>Non-vacuous programs that had "
            "each feature. A red 0 was not reached; a dash is a feature that "
            "the target cannot have.</p>\n"
            "<div class=scroll><table class=coverage><thead><tr><th>Target");
  for (int t = 0; t < survey->targets.count; t++) {
    wf_append(text, "<th>");
    for (const char *c = wf_xml(arena, survey->targets.items[t].name); *c; c++)
      wf_appendf(text, "%s%c", *c == '+' ? "<wbr>" : "", *c);
  }
  wf_append(text, "</thead><tbody>\n");
  print_totals(text, survey);
  for (int f = 0; f < survey->features.count; f++) {
    wf_appendf(text, "\n<tr><th>%s", wf_xml(arena, survey->features.items[f]));
    for (int t = 0; t < survey->targets.count; t++) {
      double count = survey->targets.items[t].coverage.items[f];
      if (count > 0)
        wf_appendf(text, "<td>%s", wf_grouped(arena, count));
      else
        wf_append(text, count < 0 ? "<td class=absent>&ndash;"
                                  : "<td class=missed>0");
    }
  }
  wf_append(text, "</tbody></table></div>\n");
}

void wf_print_survey_page(wf_text *text, const wf_survey *survey) {
  wf_appendf(text,
             "<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n"
             "<meta http-equiv=Content-Security-Policy content=\"default-src "
             "'none'; style-src 'unsafe-inline'; img-src data:\">\n"
             "<meta name=viewport content=\"width=device-width\">\n"
             "<title>wavefence: %s</title>\n<style>\n%s</style>\n",
             wf_survey_headline(survey), wf_page_style);
  print_overview(text, survey);
  print_runs(text, survey);
  for (int status = 0; status < WF_SURVEY_STATUS_COUNT; status++)
    print_causes(text, survey, (wf_survey_status)status);
  if (survey->runs.count) {
    wf_append(text, "<h2>Progress</h2>\n<div class=pair>\n");
    wf_print_chart(text, survey, WF_MEASURE_PROGRAMS);
    wf_print_chart(text, survey, WF_MEASURE_CAUSES);
    wf_append(text, "</div>\n");
  }
  print_coverage(text, survey);
  wf_append(text,
            "<footer>" WF_NO_GPU_NOTE " Made by wavefence " WAVEFENCE_VERSION
            ".</footer>\n</html>\n");
}
