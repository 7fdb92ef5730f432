/** The mqtt transport. */
@NullMarked
package weir.mqtt;

import org.jspecify.annotations.NullMarked;
