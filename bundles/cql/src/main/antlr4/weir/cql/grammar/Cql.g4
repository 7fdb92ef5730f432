/*
 * One statement of CQL, or one expression.
 *
 * Chains of operators are loops, so rules recur only through brackets and CASE, whose depth is checked before parsing.
 * The lexer knows no keywords: it gives WORDs, which weir.cql.text.CqlTokenizer sorts into the tokens below.
 */
grammar Cql;

tokens {
    // A word such as "minutes", after a number.
    UNIT,
    // Every token from here on is the keyword of that name.
    ALL, AND, AS, ASC, BETWEEN, BOTH, BY, CASE, CAST, CHANGES, CLOSED, COMPLETE, CREATE, CROSS, DATE, DESC, DISTINCT,
    DROP, DSTREAM, ELSE, EMIT, EMPTY, END, ESCAPE, EXCEPT, EXISTS, EXTRACT, FALSE, FETCH, FILTER, FINAL, FIRST, FOR,
    FORMAT, FROM, FULL, GROUP, HAVING, IF, ILIKE, IN, INCLUDE, INNER, INSERT, INTERSECT, INTERVAL, INTO, IS, ISTREAM,
    JOIN, KEY, LANDMARK, LAST, LATE, LATEST, LEADING, LEFT, LIKE, LIMIT, MATERIALIZED, METADATA, NATURAL, NEXT, NOT,
    NOW, NULL, NULLS, OFFSET, ON, ONLY, OR, ORDER, OUTER, OVER, PARTITION, POSITION, PRECISION, PRIMARY, QUERY, RANGE,
    REPLACE, RESET, RIGHT, ROW, ROWS,
    RSTREAM, SELECT, SESSION, SET, SINK, SLACK, SLIDE, STREAM, SUBSTRING, TABLE, THEN, TIME, TIMESTAMP, TO, TRAILING,
    TRIM, TRUE, TUMBLE, UNBOUNDED, UNION, UNTIL, USING, VARYING, VIEW, WHEN, WHERE, WITH, WITHOUT, ZONE
}

wholeStatement : statement EOF ;
wholeExpression : expression EOF ;

// Statements

statement
    : SET key ('=' | TO) value                          # setting
    | CREATE (OR REPLACE)? definition                   # creation
    | DROP (MATERIALIZED VIEW | kind=name) (IF EXISTS)? ON? target=name       # removal
    | delivery                                          # unnamedQuery
    ;

definition
    : STREAM name columns (ORDER BY time=name (SLACK slack=amount)? (LATE late=amount)?)? optionList? # streamDefinition
    | TABLE name columns optionList?                                            # tableDefinition
    | SINK name optionList?                                                     # sinkDefinition
    | VIEW name AS query                                                        # viewDefinition
    | MATERIALIZED VIEW name optionList? AS query                               # materializedViewDefinition
    | QUERY name optionList? AS delivery                                        # queryDefinition
    | kind=name ON target=name names? (FROM origin=name)? optionList?           # declaration
    ;

delivery : (INSERT INTO name)? query ;

columns : '(' column (',' column)* (',' PRIMARY KEY names)? ')' ;
column : name (AS expression | type (METADATA headers? | headers format? | format headers?)?) (PRIMARY KEY)? ;
headers : FROM (TEXT | '(' TEXT (',' TEXT)* ')') ;
format : FORMAT TEXT ;
type : name (PRECISION | VARYING)? ('(' NUMBER (',' scale=NUMBER)? ')')? ((WITH | WITHOUT) TIME ZONE)? ;

optionList : WITH '(' (option (',' option)*)? ')' ;
option : key '=' value ;
key : TEXT | anyName ('.' anyName)* ;
value : TEXT | anyName | ('+' | '-')? NUMBER (UNIT | WORD)? ;

// Selects

query : (WITH namedQuery (',' namedQuery)*)? union orderBy? (limit skip? | skip limit?)? emit? ;
namedQuery : name AS '(' query ')' ;
union : intersection unionStep* ;
unionStep : operator=(UNION | EXCEPT) quantifier? intersection ;
intersection : operand intersectionStep* ;
intersectionStep : INTERSECT quantifier? operand ;
operand : block | '(' query ')' ;
quantifier : ALL | DISTINCT ;

block
    : SELECT (yields=(ISTREAM | DSTREAM | RSTREAM) ('(' selection ')' | selection) | selection)
      (FROM joined commaStep*)?
      (WHERE where=expression)?
      (GROUP BY expressions)?
      (includeEmpty having? | having includeEmpty?)?
    ;
selection : quantifier? item (',' item)* ;
item : star | expression (AS anyName | bareAlias)? ;
star : (name '.')? '*' ;
includeEmpty : INCLUDE EMPTY ;
having : HAVING expression ;

orderBy : ORDER BY ordering (',' ordering)* ;
ordering : expression (ASC | DESC)? (NULLS (FIRST | LAST))? ;
limit : LIMIT (NUMBER | ALL) | FETCH (FIRST | NEXT) NUMBER? (ROW | ROWS) ONLY ;
skip : OFFSET NUMBER (ROW | ROWS)? ;
emit : EMIT (FINAL | WHEN COMPLETE | CHANGES) ;

commaStep : ',' joined ;
joined : source join* ;
join
    : CROSS JOIN source
    | (INNER | side=(LEFT | RIGHT | FULL) OUTER?)? JOIN source (ON expression | USING names)
    ;
source : relation (window alias? | alias window?)? ;
alias : AS name | bareAlias ;
relation : invocation | name | '(' query ')' | '(' source join+ ')' ;

invocation : name '(' (argument (',' argument)*)? ')' ;
argument : (anyName '=>')? (star | '(' query ')' | expression) ;

// Windows

window : '[' (PARTITION BY expressions)? frame ']' ;
frame
    : TUMBLE amount alignment                                       # tumbling
    | RANGE size=amount (SLIDE step=amount alignment)?              # ranging
    | RANGE amount ON expression                                    # valueRange
    | ROWS size=amount (SLIDE step=amount)?                         # counted
    | LANDMARK RESET size=amount SLIDE step=amount alignment        # landmark
    | SESSION amount                                                # session
    | LATEST BY expressions (WHERE expression)?                     # latest
    | UNTIL expression                                              # punctuated
    | NOW                                                           # instant
    | (RANGE | ROWS)? UNBOUNDED                                     # unbounded
    | invocation                                                    # provided
    ;
alignment : (offset closed? | closed offset?)? ;
offset : OFFSET amount ;
closed : CLOSED (LEFT | RIGHT) ;
amount : minus='-'? NUMBER (unit=(UNIT | WORD) | rows=(ROW | ROWS))? | interval ;

// Expressions, from the loosest binding to the tightest

expressions : expression (',' expression)* ;
expression : conjunction (OR conjunction)* ;
conjunction : negation (AND negation)* ;
negation : NOT* concatenation test* ;
test
    : operator=('=' | '<>' | '!=' | '<' | '<=' | '>' | '>=') concatenation          # comparison
    | NOT? BETWEEN low=concatenation AND high=concatenation                         # between
    | NOT? IN '(' expressions ')'                                                   # membership
    | NOT? operator=(LIKE | ILIKE) concatenation (ESCAPE concatenation)?            # likeness
    | IS NOT? (NULL | TRUE | FALSE | DISTINCT FROM concatenation)                   # identity
    ;
concatenation : sum (operators+='||' sum)* ;
sum : product (operators+=('+' | '-') product)* ;
product : signed (operators+=('*' | '/' | '%') signed)* ;
signed : signs+=('+' | '-')* primary ('::' type)* ;

primary
    : NUMBER unit=UNIT?                                                             # number
    | (TEXT | TRUE | FALSE | NULL)                                                  # constant
    | (TIMESTAMP ((WITH | WITHOUT) TIME ZONE)? | DATE) TEXT                         # moment
    | interval                                                                      # duration
    | CASE subject=expression? branch+ (ELSE otherwise=expression)? END             # choice
    | CAST '(' expression AS type ')'                                               # conversion
    | EXTRACT '(' (name | TEXT) (FROM | ',') expression ')'                         # extraction
    | POSITION '(' concatenation (IN | ',') expression ')'                          # search
    | SUBSTRING '(' whole=expression
      ((FROM | ',') first=expression ((FOR | ',') length=expression)? | FOR length=expression) ')'  # slice
    | TRIM '(' side=(LEADING | TRAILING | BOTH)?
      (FROM whole=expression | first=expression ((FROM | comma=',') second=expression)?) ')'        # trimming
    | function '(' (star | quantifier? expressions (TO name)?)? ')' filter? over?   # call
    | name ('.' anyName)?                                                           # reference
    | '(' expressions ')'                                                           # bracketed
    ;
interval : INTERVAL (TEXT | minus='-'? NUMBER) unit=UNIT? ;
branch : WHEN condition=expression THEN result=expression ;
filter : FILTER '(' WHERE expression ')' ;
over : OVER '(' (PARTITION BY expressions)? orderBy? ')' ;

// Names

names : '(' name (',' name)* ')' ;
anyName : name | reservedWord ;
name : WORD | QUOTED | plainWord | formWord | clauseWord ;
function : WORD | QUOTED | plainWord | clauseWord ;
bareAlias : WORD | QUOTED | plainWord | formWord ;

/** Keywords that are names wherever a name can stand. */
plainWord
    : ASC | BOTH | BY | CHANGES | CLOSED | COMPLETE | DATE | DESC | EMPTY | EXISTS | FINAL | FIRST | FORMAT | IF
    | INTERVAL | KEY | LANDMARK | LAST | LATE | LATEST | LEADING | MATERIALIZED | METADATA | NEXT | NOW | NULLS | ONLY
    | PARTITION | PRIMARY | QUERY | RANGE
    | REPLACE | RESET | ROW | ROWS | SESSION | SINK | SLACK | SLIDE | STREAM | TABLE | TIME | TIMESTAMP | TO | TRAILING
    | TUMBLE | UNBOUNDED | UNTIL | VIEW | ZONE
    ;

/** Names, except before a bracket, where they open a form of their own. */
formWord : CAST | EXTRACT | POSITION | SUBSTRING | TRIM ;

/** Names that may follow an expression or a relation as keywords, so that as an alias they need AS. */
clauseWord
    : CROSS | DROP | EMIT | END | ESCAPE | FETCH | FILTER | FOR | FULL | INCLUDE | INNER | INSERT | INTO | LEFT | LIMIT
    | NATURAL | OFFSET | OUTER | OVER | PRECISION | RIGHT | SET | VARYING | WITHOUT
    ;

reservedWord
    : ALL | AND | AS | BETWEEN | CASE | CREATE | DISTINCT | DSTREAM | ELSE | EXCEPT | FALSE | FROM | GROUP | HAVING
    | ILIKE | IN | INTERSECT | IS | ISTREAM | JOIN | LIKE | NOT | NULL | ON | OR | ORDER | RSTREAM | SELECT | THEN
    | TRUE | UNION | USING | WHEN | WHERE | WITH
    ;

// Tokens

OPEN : '(' ;
CLOSE : ')' ;
OPEN_WINDOW : '[' ;
CLOSE_WINDOW : ']' ;
COMMA : ',' ;
SEMICOLON : ';' ;
EQUALS : '=' ;
MINUS : '-' ;

WORD : [\p{L}_] [\p{L}\p{M}\p{N}_$]* ;
NUMBER : ([0-9]+ ('.' [0-9]*)? | '.' [0-9]+) ([eE] [+-]? [0-9]+)? ;
TEXT : '\'' (~'\'' | '\'\'')* '\'' ;
QUOTED : '"' (~["\r\n] | '""')* '"' ;

SPACE : [\p{White_Space}\uFEFF]+ -> skip ;
LINE_COMMENT : '--' ~[\r\n]* -> skip ;
COMMENT : '/*' (~'*' | '*'+ ~[*/])* '*'+ '/' -> skip ;

UNCLOSED_TEXT : '\'' (~'\'' | '\'\'')* ;
UNCLOSED_COMMENT : '/*' (~'*' | '*'+ ~[*/])* '*'* ;
STRAY : . ;
