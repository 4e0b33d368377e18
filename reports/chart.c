// Charts of a survey's progress, as inline SVG for its page.
#include "reports/chart.h"

#include "reports/prose.h"

#include <math.h>

enum { LEFT = 76, RIGHT = 500, TOP = 12, BOTTOM = 190, MOST_TICKS = 5 };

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
  return from + (to - from) * value / (scale.step * scale.ticks);
}

static double value_at(const wf_survey_moment *moment, wf_measure measure) {
  return measure == WF_MEASURE_CAUSES ? moment->causes : moment->programs;
}

const char *wf_run_colour(int run) {
  static const char *const colours[] = {"#2f7ed8", "#e07b00", "#1a9e77",
                                        "#c251a8", "#8a6fdf", "#8c8c3a"};
  return colours[run % WF_COUNT(colours)];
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

void wf_print_chart(wf_text *text, const wf_survey *survey,
                    wf_measure measure) {
  double longest = 0, highest = 0;
  for (int r = 0; r < survey->runs.count; r++)
    for (int i = 0; i < survey->runs.items[r].progress.count; i++) {
      const wf_survey_moment *moment = &survey->runs.items[r].progress.items[i];
      longest = fmax(longest, moment->seconds);
      highest = fmax(highest, value_at(moment, measure));
    }
  bool minutes = longest > 300, steps = measure == WF_MEASURE_CAUSES;
  double unit = minutes ? 60 : 1;
  axis time = axis_up_to(longest / unit), height = axis_up_to(highest);
  const char *title = steps ? "Causes met" : "Programs judged";
  wf_appendf(text,
             "<figure><figcaption>%s</figcaption><svg viewBox=\"0 0 %d %d\" "
             "role=img aria-label=\"%s over time\">\n",
             title, RIGHT + 30, BOTTOM + 28, title);
  print_axes(text, time, height, minutes ? "min" : "s");
  for (int r = 0; r < survey->runs.count; r++) {
    const wf_survey_run *run = &survey->runs.items[r];
    wf_appendf(text, "<path class=line stroke=\"%s\" d=\"M%d %d",
               wf_run_colour(r), LEFT, BOTTOM);
    for (int i = 0; i < run->progress.count; i++) {
      const wf_survey_moment *moment = &run->progress.items[i];
      wf_appendf(text, "%c%.1f%c%.1f", steps ? 'H' : 'L',
                 along(time, moment->seconds / unit, LEFT, RIGHT),
                 steps ? 'V' : ' ',
                 along(height, value_at(moment, measure), BOTTOM, TOP));
    }
    wf_append(text, "\"/>\n");
  }
  wf_append(text, "</svg></figure>\n");
}
