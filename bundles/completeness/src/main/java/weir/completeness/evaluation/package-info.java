/** Holds a scope against the ledgers, for one result row at a time. */
@NullMarked
package weir.completeness.evaluation;

import org.jspecify.annotations.NullMarked;
