// A chart is SVG of numbers and our own words, and holds no user's text.
#include "reports/chart.h"

#include "reports/prose.h"

#include <assert.h>
#include <math.h>

enum { LEFT = 76, RIGHT = 500, TOP = 12, BOTTOM = 190, MOST_TICKS = 5 };
enum { COLOURS = 6 }; // in page.css

typedef struct axis {
  double step;
  int ticks;
} axis;

// Steps of 1, 2 or 5 times a power of ten, and never below 1.
static axis axis_up_to(double largest) {
  static const double factors[] = {2, 2.5, 2};
  double step = 1;
  for (int i = 0; step * MOST_TICKS < largest; i++)
    step *= factors[i % WF_COUNT(factors)];
  return (axis){step, (int)fmax(1, ceil(largest / step))};
}

static double along(axis scale, double value, double from, double to) {
  assert(scale.step >= 1 && scale.ticks >= 1);
  return from + (to - from) * value / (scale.step * scale.ticks);
}

static double value_at(const wf_moment *moment, wf_measure measure) {
  return measure == WF_MEASURE_CAUSES ? moment->causes
                                      : (double)moment->programs;
}

const char *wf_campaign_role(wf_arena *arena, int campaign) {
  return wf_format(arena, "campaign c%d", campaign % COLOURS);
}

static void print_axes(wf_text *text, axis time, axis height,
                       const char *unit) {
  for (int i = 0; i <= height.ticks; i++) {
    double y = along(height, i * height.step, BOTTOM, TOP);
    wf_appendf(text,
               "<path class=grid d=\"M%d %.1fH%d\"/>"
               "<text x=%d y=%.1f text-anchor=end>%s</text>\n",
               LEFT, y, RIGHT, LEFT - 8, y + 4,
               wf_grouped(text->arena, i * height.step));
  }
  for (int i = 0; i <= time.ticks; i++)
    wf_appendf(text, "<text x=%.1f y=%d text-anchor=middle>%.0f %s</text>\n",
               along(time, i * time.step, LEFT, RIGHT), BOTTOM + 20,
               i * time.step, unit);
}

static void print_line(wf_text *text, const wf_moments *progress, int campaign,
                       axis time, double unit, axis height,
                       wf_measure measure) {
  bool steps = measure == WF_MEASURE_CAUSES;
  wf_appendf(text, "<path class=\"line %s\" d=\"M%d %d",
             wf_campaign_role(text->arena, campaign), LEFT, BOTTOM);
  for (int i = 0; i < progress->count; i++) {
    const wf_moment *moment = &progress->items[i];
    wf_appendf(text, "%c%.1f%c%.1f", steps ? 'H' : 'L',
               along(time, moment->seconds / unit, LEFT, RIGHT),
               steps ? 'V' : ' ',
               along(height, value_at(moment, measure), BOTTOM, TOP));
  }
  wf_append(text, "\"/>\n");
}

void wf_add_chart(wf_document *document, const wf_merged_report *report,
                  wf_measure measure) {
  double longest = 0, highest = 0;
  for (int c = 0; c < report->campaigns.count; c++) {
    const wf_moments *progress = &report->campaigns.items[c].record.progress;
    for (int i = 0; i < progress->count; i++) {
      longest = fmax(longest, progress->items[i].seconds);
      highest = fmax(highest, value_at(&progress->items[i], measure));
    }
  }
  bool minutes = longest > 300;
  double unit = minutes ? 60 : 1;
  axis time = axis_up_to(longest / unit), height = axis_up_to(highest);
  const char *title =
      measure == WF_MEASURE_CAUSES ? "Causes met" : "Programs judged";
  wf_text svg = {.arena = document->arena};
  wf_appendf(
      &svg,
      "<svg viewBox=\"0 0 %d %d\" role=img aria-label=\"%s over time\">\n",
      RIGHT + 30, BOTTOM + 28, title);
  print_axes(&svg, time, height, minutes ? "min" : "s");
  for (int c = 0; c < report->campaigns.count; c++)
    print_line(&svg, &report->campaigns.items[c].record.progress, c, time, unit,
               height, measure);
  wf_append(&svg, "</svg>");
  wf_add_block(document, WF_BLOCK_CHART, "%s", title)->body = svg.data;
}
