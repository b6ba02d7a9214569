//! An embeddable real-time game renderer whose frame is a file.
