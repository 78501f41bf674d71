#3000
The well answers~
2 d 1
hello~
wait 1 sec
%echo% The well says it back: %speech.car%.
~
$~
