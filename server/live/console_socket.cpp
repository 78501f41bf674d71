#include "server/live/console_socket.hpp"

#include <sys/stat.h>

#include "server/console/console_wire.hpp"
#include "server/net/network.hpp"
#include "server/parcel.hpp"

namespace ilk {
namespace {

class ConsoleVisit final : public Protocol {
 public:
  ConsoleVisit(Link& link, Admin& admin, std::vector<Admin::Answer>& waiting)
      : link_(link), admin_(admin), waiting_(waiting), console_(admin.open_console()) {}

  void receive(std::string_view bytes) override {
    unread_ += bytes;
    try {
      while (const auto request = take_from_wire(unread_)) serve(*request);
    } catch (const Damage&) {
      link_.close();
    }
  }

  void input_ended() override { link_.close(); }

  // A long response goes in pieces, since a Link drops a peer that has too much unread.
  void drained() override {
    for (; sent_ < unsent_.size() && !link_.backed_up(); sent_ += backed_up_output) {
      link_.write(std::string_view(unsent_).substr(sent_, backed_up_output));
    }
  }

  void carry(Parcel& parcel) override {
    parcel.carry("unread", unread_);
    parcel.carry("unsent", unsent_);
    parcel.carry("sent", sent_);
    parcel.carry("awaits_answer", awaits_answer_);
    if (!parcel.is_unpacking()) return;
    if (awaits_answer_) waiting_.push_back(answer());
    drained();
  }

 private:
  void serve(const WireMessage& request) {
    if (request.size() == 2 && request[0] == "complete") return respond(console_->completions(request[1]));
    if (request.size() == 2 && request[0] == "unfinished") {
      return respond(WireMessage(console_->is_unfinished(request[1]) ? 1 : 0));
    }
    if (request.size() != 3 || request[0] != "run") return link_.close();
    awaits_answer_ = true;
    admin_.run(*console_, request[1], request[2], answer());
  }

  Admin::Answer answer() {
    return [this, visit = std::weak_ptr(console_)](const Console::Reply& reply) {
      if (visit.expired()) return;
      awaits_answer_ = false;
      respond({reply.output, reply.error, reply.trace});
    };
  }

  void respond(const WireMessage& response) {
    unsent_.erase(0, std::exchange(sent_, 0));
    unsent_ += to_wire(response);
    drained();
  }

  Link& link_;
  Admin& admin_;
  std::vector<Admin::Answer>& waiting_;
  std::shared_ptr<Console> console_;
  std::string unread_;
  std::string unsent_;
  std::size_t sent_ = 0;
  bool awaits_answer_ = false;
};

}  // namespace

ConsoleSocket::ConsoleSocket(Network& network, Admin& admin, const std::filesystem::path& state_folder)
    : path_(state_folder / console_socket_name) {
  const mode_t mask = umask(S_IXUSR | S_IRWXG | S_IRWXO);
  network.listen_local(
      path_, [this, &admin](Link& link) { return std::make_unique<ConsoleVisit>(link, admin, waiting_); });
  umask(mask);
}

void ConsoleSocket::answer_those_waiting(const Console::Reply& reply) {
  for (const Admin::Answer& answer : std::exchange(waiting_, {})) answer(reply);
}

ConsoleSocket::~ConsoleSocket() {
  std::error_code ignored;
  remove(path_, ignored);
}

}  // namespace ilk
