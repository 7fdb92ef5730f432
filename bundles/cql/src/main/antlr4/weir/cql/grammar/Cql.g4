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
    AGGREGATE, ALL, AND, ANTI, ANY, ARRAY, AS, ASC, ASOF, BETWEEN, BOTH, BY, CASE, CAST, CHANGES, CLOSED, COMPLETE,
    CREATE, CROSS, CUBE, CURRENT, DATE, DESC, DISTINCT, DROP, DSTREAM, ELSE, EMIT, EMPTY, END, ESCAPE, EXCEPT, EXISTS,
    EXTRACT, FALSE, FETCH, FILTER, FINAL, FIRST, FOLLOWING, FOR, FORMAT, FROM, FULL, FUNCTION, GROUP, GROUPING, GROUPS,
    HAVING, IF, IGNORE, ILIKE, IN, INCLUDE, INITIALIZE, INNER, INSERT, INTERSECT, INTERVAL, INTO, IS, ISTREAM, ITERATE,
    JOIN, KEY, LANDMARK, LAST, LATE, LATERAL, LATEST, LEADING, LEFT, LIKE, LIMIT, MAP, MATERIALIZED, METADATA, NATURAL,
    NEXT, NOT, NOW, NULL, NULLS, OFFSET, ON, ONLY, OR, ORDER, ORDINALITY, OUTER, OVER, PARTITION, PLACING, POSITION,
    PRECEDING, PRECISION, PRIMARY, QUALIFY, QUERY, RANGE, REPLACE, RESET, RESPECT, RETURNS, RIGHT, ROLLUP, ROW, ROWS,
    RSTREAM, SELECT, SEMI, SESSION, SET, SETS, SIMILAR, SINK, SLACK, SLIDE, SOME, STATE, STREAM, SUBSTRING, SYMMETRIC,
    TABLE, TERMINATE, THEN, TIME, TIMESTAMP, TIMESTAMPTZ, TO, TRAILING, TRIM, TRUE, TRY_CAST, TUMBLE, UNBOUNDED, UNION,
    UNKNOWN, UNNEST, UNTIL, USING, VALUES, VARYING, VIEW, WHEN, WHERE, WINDOW, WITH, WITHOUT, ZONE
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
    | VIEW name names? AS query                                                 # viewDefinition
    | MATERIALIZED VIEW name optionList? AS query                               # materializedViewDefinition
    | QUERY name optionList? AS delivery                                        # queryDefinition
    | FUNCTION name typedNames (RETURNS type)? AS expression                    # functionDefinition
    | AGGREGATE name parameters=typedNames STATE stateColumns=typedNames
      INITIALIZE '(' first=expressions ')' ITERATE '(' next=expressions ')'
      TERMINATE '(' expression ')'                                              # aggregateDefinition
    | kind=name ON target=name names? (FROM origin=name)? optionList?           # declaration
    ;

delivery : (INSERT INTO name)? query ;

columns : '(' column (',' column)* (',' PRIMARY KEY names)? ')' ;
column
    : name (AS expression | type notNull? (METADATA headers? | headers format? | format headers?)? notNull?) (PRIMARY KEY)?
    ;
notNull : NOT NULL ;
headers : FROM (TEXT | '(' TEXT (',' TEXT)* ')') ;
format : FORMAT TEXT ;
typedNames : '(' (typedName (',' typedName)*)? ')' ;
typedName : name type ;
type : elementType dimension* ;
dimension : '[' ']' ;
elementType
    : ARRAY '<' type '>'                                                        # arrayType
    | MAP '<' keys=type ',' values=type '>'                                     # mapType
    | ROW ('<' typedName (',' typedName)* '>' | '(' typedName (',' typedName)* ')') # rowType
    | name (PRECISION | VARYING)? ('(' size=NUMBER (',' scale=NUMBER)? ')')? ((WITH | WITHOUT) TIME ZONE)? # plainType
    ;

optionList : WITH '(' (option (',' option)*)? ')' ;
option : key '=' value ;
key : TEXT | anyName ('.' anyName)* ;
value : TEXT | anyName | ('+' | '-')? NUMBER (UNIT | WORD)? ;

// Selects

query : (WITH namedQuery (',' namedQuery)*)? union orderBy? (limit skip? | skip limit?)? emit? ;
namedQuery : name names? AS '(' query ')' ;
union : intersection unionStep* ;
unionStep : operator=(UNION | EXCEPT) quantifier? intersection ;
intersection : operand intersectionStep* ;
intersectionStep : INTERSECT quantifier? operand ;
operand : block | VALUES valueRow (',' valueRow)* | '(' query ')' ;
valueRow : ROW? '(' expressions ')' ;
quantifier : ALL | DISTINCT ;

block
    : SELECT (yields=(ISTREAM | DSTREAM | RSTREAM) ('(' selection ')' | selection) | selection)
      (FROM joined commaStep*)?
      (WHERE where=expression)?
      (GROUP BY groupings)?
      (includeEmpty having? | having includeEmpty?)?
      (namedWindows qualify? | qualify namedWindows?)?
    ;
selection : quantifier? item (',' item)* ;
item : star | expression (AS anyName | bareAlias)? ;
star : (name '.')? '*' ;
includeEmpty : INCLUDE EMPTY ;
having : HAVING expression ;
qualify : QUALIFY expression ;
namedWindows : WINDOW namedWindow (',' namedWindow)* ;
namedWindow : name AS overWindow ;

groupings : grouping (',' grouping)* ;
grouping
    : (ROLLUP | CUBE) '(' expressions ')'
    | GROUPING SETS '(' groupings ')'
    | '(' ')'
    | expression
    ;

orderBy : ORDER BY ordering (',' ordering)* ;
ordering : expression (ASC | DESC)? (NULLS (FIRST | LAST))? ;
limit : LIMIT (NUMBER | ALL) | FETCH (FIRST | NEXT) NUMBER? (ROW | ROWS) ONLY ;
skip : OFFSET NUMBER (ROW | ROWS)? ;
emit : EMIT (FINAL | WHEN COMPLETE | CHANGES) ;

commaStep : ',' joined ;
joined : source join* ;
join
    : CROSS JOIN source
    | (LEFT? matching=(SEMI | ANTI) | matching=ASOF? (INNER | side=(LEFT | RIGHT | FULL) OUTER?)?)
      JOIN source (ON expression | USING names)
    ;
source : relation (window alias? | alias window?)? ;
alias : (AS name | bareAlias) names? ;
relation
    : LATERAL? UNNEST '(' expressions ')' (WITH ORDINALITY)?
    | LATERAL? '(' query ')'
    | invocation
    | name
    | '(' source join+ ')'
    ;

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
    : operator=('=' | '<>' | '!=' | '<' | '<=' | '>' | '>=')
      ((ANY | SOME | ALL) '(' (query | array=expression) ')' | concatenation)       # comparison
    | NOT? BETWEEN SYMMETRIC?? low=concatenation AND high=concatenation              # between
    | NOT? IN '(' (query | expressions) ')'                                         # membership
    | NOT? (LIKE | ILIKE | SIMILAR TO) concatenation (ESCAPE concatenation)?          # likeness
    | IS NOT? (NULL | UNKNOWN | TRUE | FALSE | DISTINCT FROM concatenation)         # identity
    ;
concatenation
    : sum (operators+=('||' | '->' | '->>' | '&' | '|' | '#' | '<<' | '>>' | '~' | '~*' | '!~' | '!~*' | '^@') sum)*
    ;
sum : product (operators+=('+' | '-') product)* ;
product : signed (operators+=('*' | '/' | '%' | '^') signed)* ;
signed : signs+=('+' | '-' | '~')* primary suffix* ;
suffix : '::' type | '[' expression ']' | '.' anyName ;

primary
    : NUMBER unit=UNIT?                                                             # number
    | (TEXT | TRUE | FALSE | NULL)                                                  # constant
    | (TIMESTAMP ((WITH | WITHOUT) TIME ZONE)? | TIMESTAMPTZ | DATE) TEXT           # moment
    | interval                                                                      # duration
    | CASE subject=expression? branch+ (ELSE otherwise=expression)? END             # choice
    | (CAST | TRY_CAST) '(' expression AS type ')'                                  # conversion
    | EXTRACT '(' (name | TEXT) (FROM | ',') expression ')'                         # extraction
    | POSITION '(' concatenation (IN | ',') expression ')'                          # search
    | SUBSTRING '(' whole=expression
      ((FROM | ',') first=expression ((FOR | ',') length=expression)? | FOR length=expression) ')'  # slice
    | TRIM '(' side=(LEADING | TRAILING | BOTH)?
      (FROM whole=expression | first=expression ((FROM | comma=',') second=expression)?) ')'        # trimming
    | EXISTS? '(' query ')'                                                         # subquery
    | ARRAY '[' expressions? ']'                                                    # array
    | function '(' (star | quantifier? expressions (TO name | nullTreatment | placing | orderBy)?)? ')'
      filter? (nullTreatment? over)?                                                # call
    | name ('.' anyName)?                                                           # reference
    | '(' expressions ')'                                                           # bracketed
    ;
interval : INTERVAL (quantity=TEXT | minus='-'? quantity=NUMBER) (unit=UNIT ('(' digits=NUMBER ')')?)? ;
placing : PLACING expression FROM expression (FOR expression)? ;
branch : WHEN condition=expression THEN result=expression ;
filter : FILTER '(' WHERE expression ')' ;
nullTreatment : (IGNORE | RESPECT) NULLS ;
over : OVER (name | overWindow) ;
overWindow : '(' base=name?? (PARTITION BY expressions)? orderBy? overFrame? ')' ;
overFrame : unit=(ROWS | RANGE | GROUPS) (BETWEEN frameBound AND frameBound | frameBound) ;
frameBound : CURRENT ROW | (UNBOUNDED | concatenation) (PRECEDING | FOLLOWING) ;

// Names

names : '(' name (',' name)* ')' ;
anyName : name | reservedWord ;
name : WORD | QUOTED | plainWord | formWord | clauseWord ;
function : WORD | QUOTED | plainWord | clauseWord ;
bareAlias : WORD | QUOTED | plainWord | formWord ;

/** Keywords that are names wherever a name can stand. */
plainWord
    : AGGREGATE | ANY | ARRAY | ASC | BOTH | BY | CHANGES | CLOSED | COMPLETE | CUBE | CURRENT | DATE | DESC | EMPTY
    | EXISTS | FINAL | FIRST | FOLLOWING | FORMAT | FUNCTION | GROUPING | GROUPS | IF | IGNORE | INITIALIZE | INTERVAL
    | ITERATE | KEY | LANDMARK | LAST | LATE | LATEST | LEADING | MAP | MATERIALIZED | METADATA | NEXT | NOW | NULLS
    | ONLY | ORDINALITY | PARTITION | PLACING | PRECEDING | PRIMARY | QUERY | RANGE | REPLACE | RESET | RESPECT
    | RETURNS | ROLLUP | ROW | ROWS | SESSION | SETS | SINK | SLACK | SLIDE | SOME | STATE | STREAM | SYMMETRIC | TABLE
    | TERMINATE | TIME | TIMESTAMP | TIMESTAMPTZ | TO | TRAILING | TUMBLE | UNBOUNDED | UNKNOWN | UNNEST | UNTIL
    | VALUES | VIEW | ZONE
    ;

/** Names, except before a bracket, where they open a form of their own. */
formWord : CAST | EXTRACT | POSITION | SUBSTRING | TRIM | TRY_CAST ;

/** Names that may follow an expression or a relation as keywords, so that as an alias they need AS. */
clauseWord
    : ANTI | ASOF | CROSS | DROP | EMIT | END | ESCAPE | FETCH | FILTER | FOR | FULL | INCLUDE | INNER | INSERT | INTO
    | LATERAL | LEFT | LIMIT | NATURAL | OFFSET | OUTER | OVER | PRECISION | QUALIFY | RIGHT | SEMI | SET | SIMILAR
    | VARYING | WINDOW | WITHOUT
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
PLUS : '+' ;
LESS : '<' ;
GREATER : '>' ;
SHIFT_RIGHT : '>>' ;

WORD : [\p{L}_] [\p{L}\p{M}\p{N}_$]* ;
NUMBER : ([0-9]+ ('.' [0-9]*)? | '.' [0-9]+) ([eE] [+-]? [0-9]+)? ;
TEXT : '\'' (~'\'' | '\'\'')* '\'' ;
QUOTED : '"' (~["\r\n] | '""')* '"' | '`' (~[`\r\n] | '``')* '`' ;

SPACE : [\p{White_Space}\uFEFF]+ -> skip ;
LINE_COMMENT : '--' ~[\r\n]* -> skip ;
COMMENT : '/*' (~'*' | '*'+ ~[*/])* '*'+ '/' -> skip ;

UNCLOSED_TEXT : '\'' (~'\'' | '\'\'')* ;
UNCLOSED_COMMENT : '/*' (~'*' | '*'+ ~[*/])* '*'* ;
STRAY : . ;
