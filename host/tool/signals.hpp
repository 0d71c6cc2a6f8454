// What Ctrl-C and the other termination signals do.
// By default a signal removes the unfinished files and ends the process.
// With a live input, a signal only ends that input, so that the command keeps the recording.
#pragma once

namespace tool {

/// Lists a file for removal if a signal ends the process. `path` must stay valid until unlist_unfinished().
void list_unfinished(const char* path);
/// Returns whether `path` was listed.
bool unlist_unfinished(const char* path);

/// While this is set, signals are ignored, since the command is about to finish.
void set_committing(bool committing);

/// Removes the unfinished files, and ends the process as `signal` would.
void end_by_signal(int signal);

/// From now on, SIGINT, SIGTERM and SIGHUP only request a stop. A signal two seconds after the first ends the process.
void stop_input_on_signal();
bool stop_requested();
/// After a stop is requested, a source has half a second to deliver its last samples. Returns whether that has passed.
bool stop_is_due();

}  // namespace tool
