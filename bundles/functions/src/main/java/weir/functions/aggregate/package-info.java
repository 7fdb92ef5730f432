/** The aggregates, each with its state for all groups in a few flat arrays. All of them pass over NULLs. */
@NullMarked
package weir.functions.aggregate;

import org.jspecify.annotations.NullMarked;
