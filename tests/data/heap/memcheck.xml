<?xml version="1.0"?>

<valgrindoutput>
<protocolversion>6</protocolversion>
<pid>7</pid>
<ppid>6</ppid>
<tool>memcheck</tool>
<args>
  <vargv><exe>valgrind</exe><arg>--show-leak-kinds=definite</arg></vargv>
  <argv><exe>./app</exe><arg>a &lt;b</arg></argv>
</args>
<status><state>RUNNING</state></status>
<error>
  <kind>InvalidFree</kind>
  <what>Invalid free()</what>
  <stack><frame><ip>0x10</ip><fn>free</fn></frame></stack>
  <auxwhat>Block was alloc'd at</auxwhat>
  <stack><frame><ip>0x20</ip><fn>malloc</fn></frame></stack>
</error>
<status><state>FINISHED</state></status>
<!-- a <comment> -->
<error>
  <kind>Leak_DefinitelyLost</kind>
  <xwhat>
    <text>48 (16 direct, 32 indirect) bytes in 1 blocks are definitely lost in loss record 3 of 3</text>
    <leakedbytes>48</leakedbytes>
  </xwhat>
  <stack>
    <frame><ip>0x20</ip><obj>/usr/libexec/valgrind/vgpreload_memcheck.so</obj><fn>malloc</fn></frame>
    <frame><ip>0x30</ip><obj>/src/app</obj><fn>keep&lt;int&#62;(int&amp;)</fn><dir>/src</dir><file>a.cc</file><line>4</line></frame>
    <frame><ip>0x40</ip><obj>/src/app</obj><fn><![CDATA[main]]></fn><dir/><file>a.cc</file><line>9</line></frame>
  </stack>
  <suppression><rawtext><![CDATA[ <name> ]] fun:malloc ]]></rawtext></suppression>
</error>
<leak_summary>
  <definitely_lost><bytes>16</bytes><blocks>1</blocks></definitely_lost>
  <indirectly_lost><bytes>32</bytes><blocks>2</blocks></indirectly_lost>
  <possibly_lost><bytes>0</bytes><blocks>0</blocks></possibly_lost>
  <still_reachable><bytes>1,000</bytes><blocks>1</blocks>
    <reachable_heuristic><bytes>8</bytes><blocks>1</blocks></reachable_heuristic>
  </still_reachable>
</leak_summary>
<suppcounts>
</suppcounts>
</valgrindoutput>
