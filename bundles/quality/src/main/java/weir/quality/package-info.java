/** Data quality: metrics that an ontology declares become attributes of the rows, for the queries that ask for them. */
@NullMarked
package weir.quality;

import org.jspecify.annotations.NullMarked;
