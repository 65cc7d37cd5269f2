// Work that no launch waits for. It runs on one thread, which exists only while there is some.
#pragma once

#include <functional>

namespace weft::background {

/// Tasks run in order. One that throws is dropped, and those still waiting at exit never run.
void submit(std::function<void()> task);

/// Ahead of the tasks that are waiting. For fusion, which may make their tuning needless.
void submit_first(std::function<void()> task);

/// From within a task: its time is not counted against the share.
void waive_charge();

/// Whether a task is running, and may be taking a core from a kernel.
bool is_busy();

/// False while tasks have had more than their share of the time, or several tasks are waiting.
bool has_budget();

}  // namespace weft::background
