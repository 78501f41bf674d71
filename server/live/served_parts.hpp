// The parts of a running server that its administration works on.
#pragma once

namespace ilk {

class EventLoop;
class LiveWorld;
class Log;
class Reloader;
class Server;
class StoreLedger;

struct ServedParts {
  EventLoop& loop;
  Log& log;
  LiveWorld& live;
  StoreLedger& ledger;
  Reloader& reloader;
  Server& server;
};

}  // namespace ilk
