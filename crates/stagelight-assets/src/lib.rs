//! Stagelight's file readers: files to plain data.
