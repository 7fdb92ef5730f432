/** What is known of one stream's leaves over time. */
@NullMarked
package weir.completeness.ledger;

import org.jspecify.annotations.NullMarked;
