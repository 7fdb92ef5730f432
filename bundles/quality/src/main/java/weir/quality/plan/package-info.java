/** From QUALITY and its relatives in a query to the steps that work them out. Nothing here needs Jena. */
@NullMarked
package weir.quality.plan;

import org.jspecify.annotations.NullMarked;
