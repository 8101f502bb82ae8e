#pragma once

#include <QString>
#include <functional>
#include <string>

/// For tests that watch other processes and the disk.
namespace breakeven::test {

/// `waitUntil` for things that send the window no event.
void pollUntil(const std::function<bool()>& done);
/// Of a program of this build.
std::string programPath(const std::string& name);
/// The path of a folder's run file; empty unless it holds exactly one.
std::string onlyRunIn(const QString& directory);
std::size_t pointsIn(const std::string& runFile);

}  // namespace breakeven::test
