// clFFT gives wrong results on some runtimes, so each clFFT plan must pass a known-answer test before use.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>

#include "fft/problem.hpp"
#include "runtime/clfft.hpp"

namespace clsignal::fft {

/// Throws unless `enqueue` turns `batch` packed arrays in `data` into their forward transforms.
void require_known_answer(runtime::Engine& engine, const Problem& problem, std::size_t batch,
                          const runtime::Memory& data, const std::function<void()>& enqueue);

/// Returns a tested plan for `batch` of the problem's arrays. The test overwrites `data`.
std::unique_ptr<runtime::ClfftPlan> checked_clfft(runtime::Engine& engine, const Problem& problem, std::size_t batch,
                                                  const runtime::Memory& data);

}  // namespace clsignal::fft
