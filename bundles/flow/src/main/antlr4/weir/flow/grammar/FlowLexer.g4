/* Just enough to find where statements, arguments and names begin and end. What lies between is CQL's to parse. */
lexer grammar FlowLexer;

OPEN : '(' ;
CLOSE : ')' ;
COMMA : ',' ;
DOT : '.' ;
STAR : '*' ;
SEMICOLON : ';' ;
ARROW : '=>' ;
EQUALS : '=' ;

WORD : [\p{L}_] [\p{L}\p{M}\p{N}_$]* ;
QUOTED : '"' (~["\r\n] | '""')+ '"' ;
TEXT : '\'' (~'\'' | '\'\'')* '\'' ;

BLANK : ([\p{White_Space}\uFEFF]+ | '--' ~[\r\n]* | '/*' INSIDE_COMMENT '*'+ '/') -> skip ;
UNCLOSED : '\'' (~'\'' | '\'\'')* | '/*' INSIDE_COMMENT '*'* ;
OTHER : . ;

fragment INSIDE_COMMENT : (~'*' | '*'+ ~[*/])* ;
