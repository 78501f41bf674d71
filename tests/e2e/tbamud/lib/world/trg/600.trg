#60000
Sums~
2 c 100
sums~
eval a 9 - 3 - 2
eval b 2 + 3 * 4
eval c 7 / 2
eval d 5 / 0
eval e (1 + 2) * 3
eval f abc < abd
eval g Hello /= ell
eval h !0
%send% %actor% Sums: %a% %b% %c% %d% %e% %f% %g% %h% 100%%
~
#60001
Texts~
2 c 100
texts~
set s %arg%
extract w 2 %s%
set second %s.charat(2)%
%send% %actor% Texts: [%s.car%] [%s.cdr%] [%s.strlen%] [%s.contains(two)%] [%second%] [%w%] [%nothing%] [%cmd%]
~
#60002
Choices~
2 c 100
choose~
switch %arg%
  case 1
    %send% %actor% Choice: one
  case 2
    %send% %actor% Choice: one or two
    break
  case red
    %send% %actor% Choice: red
    break
  default
    %send% %actor% Choice: other
    break
done
~
#60003
Loops and computed names~
2 c 100
verses~
set verse[1] first
set verse[2] second
set verse[3] third
set n 1
while %n% <= 3
  eval line %%verse[%n%]%%
  %send% %actor% Verse: %line%
  eval n %n% + 1
done
~
#60004
A variable on the room~
2 c 100
tally~
eval total %total% + 1
global total
%send% %actor% Tally: %total%
~
#60005
A variable on the player~
2 c 100
mark~
if %actor.varexists(marked)%
  %send% %actor% Mark: %actor.marked%
  rdelete marked %actor.id%
else
  set marked with chalk
  remote marked %actor.id%
  %send% %actor% Mark: made
end
~
#60006
Waiting~
2 c 100
chime~
%echo% Chime: one
wait 1 sec
%echo% Chime: two for %actor.name%
~
#60007
A new exit~
2 c 100
lever~
%door% 60000 west room 60003
%door% 60000 west flags ab
%door% 60000 west name panel
%send% %actor% Lever: %self.west(vnum)%
~
#60008
Fields~
2 c 100
about~
nop %actor.gold(50)%
%send% %actor% About: %actor.name% %actor.level% %actor.is_pc% %actor.vnum% %actor.gold% %actor.class% %actor.pos% %actor.room.vnum% %self.name%
~
#60009
Speech~
2 d 1
plum "green fig"~
%echo% Heard: %speech%
~
#60010
Dropping~
2 h 100
~
if %object.vnum% == 60001
  %send% %actor% Drop: not %object.shortdesc%
  return 0
end
~
#60011
Harm~
2 c 100
sting~
set before %actor.hitp%
%damage% %actor% 2
eval lost %before% - %actor.hitp%
%send% %actor% Sting: %lost%
~
#60012
Loading~
2 c 100
gifts~
%load% obj 60000 %actor%
%load% obj 60001 %actor%
%load% obj 60002 %actor%
%load% obj 60003
nop %actor.hunger(5)%
%send% %actor% Gifts: ring %actor.has_item(60000)%
%send% %actor% Gifts: pebble %actor.has_item(60003)%
%send% %actor% Gifts: here %findobj.60000(60003)%
~
#60013
Passing a command on~
2 c 100
ki~
%send% %actor% Passed: %cmd.mudcommand%
return 0
~
#60014
Entering~
2 g 100
~
%send% %actor% Enter: from %direction%
~
#60015
Leaving~
2 q 100
~
if %direction% == up
  %send% %actor% Leave: not %direction%
  return 0
end
~
#60016
Doors~
2 r 100
~
%send% %actor% Door: %cmd% %direction%
return 0
~
#60017
Elsewhere~
2 c 100
home~
%at% 60000 %load% obj 60003
%teleport% %actor% 60000
%send% %actor% Home: %actor.room.vnum% %people.60000% %findobj.60000(60003)%
~
#60018
Greeting~
0 g 100
~
%send% %actor% Greet: %actor.name% from %direction% by %self.name%
~
#60019
Speech~
0 d 0
good day~
%echo% Reply: %actor.name% said %speech%
mremember %actor.name%
~
#60020
Memory~
0 o 100
~
%send% %actor% Memory: %actor.name%
~
#60021
Bribes~
0 m 10
~
%send% %actor% Bribe: %amount%
~
#60022
Gifts~
0 j 100
~
if %object.vnum% != 60001
  %send% %actor% Receive: no
  return 0
  halt
end
wait 1
%purge% %object%
%load% obj 60003
give pebble %actor.name%
%send% %actor% Receive: traded %actor.has_item(60003)%
~
#60023
Deeds~
0 e 1
juggles~
%echo% Act: %actor.name%
~
#60024
Commands~
0 c 100
call~
%load% mob 60001
%send% %actor% Call: %findmob.60001(60001)%
~
#60025
Loading~
0 n 100
~
%echo% Load: %self.vnum%
~
#60026
Dying~
0 f 100
~
%echo% Death: by %actor.name%
~
#60027
Being hurt~
0 u 100
~
if %damage% > 0
  return 50
end
~
#60028
Wearing~
1 j 100
~
%send% %actor% Wear: %self.shortdesc%
~
#60029
Removing~
1 l 100
~
%send% %actor% Remove: stuck on %self.worn_by.name%
return 0
~
#60030
While worn~
1 c 1
rub~
set worn %actor.eq(rfinger)%
%send% %actor% Rub: %worn.vnum% %worn.type%
~
#60031
Giving~
1 i 100
~
%send% %actor% Give: to %victim.name%
~
#60032
Eating~
1 s 100
~
%send% %actor% Consume: %command%
%transform% 60003
return 0
~
#60033
Taking~
1 g 100
~
%send% %actor% Get: %self.name%
~
$~
