// `validate`: judging llc's code for the functions of any files.
#ifndef WF_VALIDATE_VALIDATE_H
#define WF_VALIDATE_VALIDATE_H

#include "reports/validation.h"
#include "validate/options.h"

typedef struct wf_validator wf_validator;

// It is called on any thread, but on one at a time.
typedef struct wf_validation_progress {
  void (*show)(void *context, const wf_compilation *finished, int done,
               int total);
  void *context;
} wf_validation_progress;

// `progress.show` may be NULL. The result lasts as long as the validator.
wf_validator *wf_validate(const wf_validate_options *options,
                          wf_validation_progress progress);
wf_validation *wf_validation_of(wf_validator *validator);
void wf_free_validator(wf_validator *validator);

#endif
