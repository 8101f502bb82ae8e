#include "gui/runs/task_queues.hpp"

#include <sys/eventfd.h>
#include <unistd.h>

#include "core/model/error.hpp"

namespace breakeven::gui {

void WorkerThread::post(Callback callback) {
  const std::scoped_lock lock(mutex_);
  callbacks_.push_back(std::move(callback));
  posted_.notify_one();
}

void WorkerThread::work(const std::stop_token& token) {
  for (;;) {
    std::unique_lock lock(mutex_);
    if (!posted_.wait(lock, token, [this] { return !callbacks_.empty(); })) return;
    const Callback callback = std::move(callbacks_.front());
    callbacks_.pop_front();
    lock.unlock();
    callback();
  }
}

GuiThreadQueue::GuiThreadQueue()
    : eventFd_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK | EFD_SEMAPHORE)),
      notifier_(eventFd_, QSocketNotifier::Read) {
  if (eventFd_ < 0)
    throw MeasurementError("cannot create an event descriptor: too many files are open");
  QObject::connect(&notifier_, &QSocketNotifier::activated, [this] { deliver(); });
}

GuiThreadQueue::~GuiThreadQueue() {
  notifier_.setEnabled(false);
  close(eventFd_);
}

void GuiThreadQueue::post(Callback callback) {
  const std::scoped_lock lock(mutex_);
  callbacks_.push_back(std::move(callback));
  eventfd_write(eventFd_, 1);
}

// Runs one callback per event loop iteration, so that input and painting are not starved.
void GuiThreadQueue::deliver() {
  eventfd_t one = 0;
  if (eventfd_read(eventFd_, &one) != 0) return;
  std::unique_lock lock(mutex_);
  const Callback callback = std::move(callbacks_.front());
  callbacks_.pop_front();
  lock.unlock();
  callback();
}

}  // namespace breakeven::gui
